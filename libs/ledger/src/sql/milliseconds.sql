create or replace function milliseconds(p_at timestamptz) returns float8 language sql stable parallel safe as $$
  select round(date_part('epoch', p_at) * 1000)
$$;
