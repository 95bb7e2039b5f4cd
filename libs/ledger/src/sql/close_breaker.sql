-- Turning an endpoint's breaker off must not leave it open.
create or replace function close_breaker() returns trigger language plpgsql as $$
begin
  perform lock_lanes(array[new.id]);
  update lanes set next_probe_at = null, probes = 0, unblocked_at = now()
  where endpoint_id = new.id and next_probe_at is not null;
  return null;
end $$;

create or replace trigger close_breaker after update of breaker_threshold on endpoints
  for each row when (new.breaker_threshold = 0 and old.breaker_threshold > 0) execute function close_breaker();
