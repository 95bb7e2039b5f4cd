-- When a lane's breaker, rest and rate next let a request out. Null where none of them holds it.
create or replace function lane_opens_at(
  p_next_probe_at timestamptz, p_resting_until timestamptz, p_next_send_at timestamptz, p_rate_per_second float8
) returns timestamptz language sql immutable parallel safe as $$
  select greatest(p_next_probe_at, p_resting_until, case when p_rate_per_second is not null then p_next_send_at end)
$$;
