create or replace function new_uuid(p_at timestamptz) returns uuid language sql volatile as $$
  select (left(uuid_at(p_at)::text, 14) || '7' || right(gen_random_uuid()::text, 21))::uuid
$$;
