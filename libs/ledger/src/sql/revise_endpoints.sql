-- Workers cache each endpoint with its account's right to reach private addresses.
create or replace function revise_endpoints() returns trigger language plpgsql as $$
begin
  update endpoints set revision = default where account_id = new.id;
  return null;
end $$;

create or replace trigger revise_endpoints after update of internal on accounts
  for each row when (old.internal <> new.internal) execute function revise_endpoints();
