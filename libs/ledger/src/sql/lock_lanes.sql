-- Whatever changes a lane's messages, leases or keys holds its lock. Call this once in a transaction, with every
-- lane that it needs: the locks are taken in order, so that two callers cannot deadlock.
-- Lanes share 128 locks, because the server's lock table is small and a turn may name a thousand lanes.
create or replace function lock_lanes(p_endpoint_ids text[]) returns void language plpgsql as $$
begin
  perform pg_advisory_xact_lock(1463898433, stripe)
  from (select distinct hashtext(id) & 127 as stripe from unnest(p_endpoint_ids) as id order by 1) as stripes;
end $$;
