create or replace function revise_row() returns trigger language plpgsql as $$
begin
  new.revision := nextval('revisions');
  return new;
end $$;

create or replace trigger revise_row before update on accounts for each row execute function revise_row();
create or replace trigger revise_row before update on endpoints for each row execute function revise_row();
