-- The seconds between two requests at a rate. A turn that comes up to 20 ms late still gets the requests it missed,
-- so the spacing is stretched to match, and no second holds more than the rate.
create or replace function send_spacing(p_rate_per_second float8) returns float8
language sql immutable parallel safe as $$
  select 1.02::float8 / p_rate_per_second
$$;
