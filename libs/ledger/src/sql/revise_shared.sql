create or replace function revise_shared() returns trigger language plpgsql as $$
begin
  update shared_revision set revision = nextval('revisions');
  return null;
end $$;

create or replace trigger revise_shared after insert or update or delete on api_keys execute function revise_shared();
create or replace trigger revise_shared after insert or update or delete on event_types execute function revise_shared();
