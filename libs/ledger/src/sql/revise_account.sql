create or replace function revise_account() returns trigger language plpgsql as $$
begin
  update accounts set revision = default where id in (old.account_id, new.account_id);
  return null;
end $$;

-- Only what fan-out reads: a turn that disables an endpoint must not wait for its account's row.
create or replace trigger revise_account after insert or delete or update of event_types, sources, filter, ordered
  on endpoints for each row execute function revise_account();
create or replace trigger revise_account after insert or update or delete
  on sources for each row execute function revise_account();
