-- The sum of two objects that hold a count for each error class.
create or replace function add_errors(total jsonb, more jsonb) returns jsonb
language plpgsql immutable strict parallel safe as $$
begin
  if more = '{}' then
    return total;
  end if;
  return total || (
    select jsonb_object_agg(key, value::integer + coalesce((total -> key)::integer, 0)) from jsonb_each(more)
  );
end $$;

create or replace aggregate sum_errors(jsonb) (sfunc = add_errors, stype = jsonb);
