-- Clamped, since clocks differ a little and a wait of 25 days would overflow and fail a whole turn.
create or replace function milliseconds_between(p_from timestamptz, p_to timestamptz) returns integer
language sql immutable parallel safe as $$
  select least(greatest(date_part('epoch', p_to - p_from) * 1000, 0), 2147483647)::integer
$$;
