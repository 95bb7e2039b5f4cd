-- Keeps a worker's turns, its resynchronisation and its reaping apart. Taken before any lane's lock.
create or replace function lock_worker(p_worker text) returns void language sql as $$
  select pg_advisory_xact_lock(1463898434, hashtext(p_worker))
$$;
