-- One turn of a worker, in one round trip. It commits before it reads the payloads or answers, so a worker that
-- freezes and stops reading holds no lane's lock.
create or replace procedure take_turn(
  p_now timestamptz, p_worker text, p_epoch integer, p_endpoint_ids text[], p_attempts json, p_unsent json,
  p_lanes json, p_large_bytes integer, p_byte_rooms bigint[],
  out recorded text, out lanes json, out leases json, out bytes bytea
) language plpgsql as $$
declare
  v_turn record;
begin
  select * into v_turn from settle_and_lease(
    p_now, p_worker, p_epoch, p_endpoint_ids, p_attempts, p_unsent, p_lanes, p_large_bytes, p_byte_rooms);
  commit;

  recorded := array_to_string(v_turn.o_recorded, ' ');
  lanes := v_turn.o_lanes;
  if cardinality(v_turn.o_leases) > 0 then
    select * into leases, bytes from describe_leases(v_turn.o_leases, p_large_bytes);
  end if;
end $$;
