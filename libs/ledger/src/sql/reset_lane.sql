-- Gives a lane a fresh start, as after its URL was mended. Its count of failures stays until a real success.
create or replace function reset_lane(p_now timestamptz, p_endpoint_id text) returns void language plpgsql as $$
begin
  perform lock_lanes(array[p_endpoint_id]);
  update lanes set transient_failures = 0, failing_since = null, probes = 0, resting_until = null, unblocked_at = p_now,
    ramp = case when next_probe_at is not null then 2 else ramp end, next_probe_at = null, catching_up = true
  where endpoint_id = p_endpoint_id;
  perform bring_retries_forward(p_endpoint_id, p_now);
end $$;
