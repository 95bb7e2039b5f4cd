-- The millisecond that a UUIDv7 holds.
create or replace function uuid_time(p_id uuid) returns timestamptz language sql immutable parallel safe as $$
  select to_timestamp(('x' || encode(substring(uuid_send(p_id) for 6), 'hex'))::bit(48)::bigint / 1000.0::float8)
$$;
