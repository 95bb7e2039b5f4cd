-- What a lane remembers was worked out under the old rules, and must not outlast them.
create or replace function apply_new_rules() returns trigger language plpgsql as $$
begin
  perform lock_lanes(array[new.id]);
  update lanes set
    next_probe_at = case when new.breaker_threshold > 0 then next_probe_at end,
    next_send_at = next_send_at + make_interval(secs => send_spacing(new.rate_per_second) - send_spacing(old.rate_per_second)),
    freeing_keys = not new.ordered and (old.ordered or freeing_keys),
    unblocked_at = now()
  where endpoint_id = new.id;
  return null;
end $$;

create or replace trigger apply_new_rules after update on endpoints for each row
  when ((old.breaker_threshold, old.rate_per_second, old.ordered, old.max_concurrency)
    is distinct from (new.breaker_threshold, new.rate_per_second, new.ordered, new.max_concurrency))
  execute function apply_new_rules();
