-- The sum of two histograms, which may differ in length.
create or replace function add_buckets(total integer[], more integer[]) returns integer[]
language plpgsql immutable strict parallel safe as $$
begin
  for bucket in 1..cardinality(more) loop
    total[bucket] := coalesce(total[bucket], 0) + more[bucket];
  end loop;
  return total;
end $$;

create or replace aggregate sum_buckets(integer[]) (sfunc = add_buckets, stype = integer[]);
