-- One turn of a worker, in one round trip. It commits before it reads the payloads or answers, so a worker that
-- freezes and stops reading holds no lane's lock.
create or replace procedure take_turn(
  p_now timestamptz, p_worker text, p_epoch integer, p_attempts ended_attempt[], p_unsent json,
  p_lanes lane_request[], p_large_bytes integer, p_byte_rooms bigint[],
  out lost json, out lanes json, out leases json, out bytes bytea
) language plpgsql as $$
declare
  v_turn record;
  v_told record;
begin
  v_turn := settle_and_lease(p_now, p_worker, p_epoch, p_attempts, p_unsent, p_lanes, p_large_bytes, p_byte_rooms);
  commit;

  lost := to_json(v_turn.o_lost);
  lanes := v_turn.o_lanes;
  if cardinality(v_turn.o_leases) > 0 then
    v_told := describe_leases(v_turn.o_leases);
    leases := v_told.o_leases;
    bytes := v_told.o_bytes;
  end if;
end $$;
