-- The locked part of a turn: records what ended, then leases what may start.
create or replace function settle_and_lease(
  p_now timestamptz, p_worker text, p_epoch integer, p_endpoint_ids text[], p_attempts json, p_unsent json,
  p_lanes json, p_large_bytes integer, p_byte_rooms bigint[],
  out o_recorded uuid[], out o_lanes json, out o_leases leases[]
) language plpgsql
set plan_cache_mode = force_generic_plan set enable_seqscan = off set enable_bitmapscan = off
set enable_hashjoin = off set enable_mergejoin = off set jit = off as $$
declare
  v_lane lanes;
begin
  perform lock_worker(p_worker);
  if not exists (select from heartbeats where id = p_worker and epoch = p_epoch) then
    raise exception 'Worker % no longer holds its leases.', p_worker using errcode = 'WB001';
  end if;
  perform lock_lanes(p_endpoint_ids);

  if p_attempts is not null then o_recorded := record_attempts(p_now, p_worker, p_attempts); end if;
  if p_unsent is not null then perform give_back_leases(p_unsent); end if;
  for v_lane in select * from lanes where catching_up or freeing_keys loop
    continue when v_lane.endpoint_id <> all (p_endpoint_ids);
    if v_lane.catching_up then perform bring_retries_forward(v_lane.endpoint_id, p_now); end if;
    if v_lane.freeing_keys then perform free_keys(v_lane.endpoint_id, p_now); end if;
  end loop;
  select * into o_lanes, o_leases from lease_messages(p_now, p_worker, p_lanes, p_large_bytes, p_byte_rooms);
end $$;
