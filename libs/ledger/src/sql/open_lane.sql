create or replace function open_lane() returns trigger language plpgsql as $$
begin
  insert into lanes (endpoint_id) values (new.id);
  return null;
end $$;

create or replace trigger open_lane after insert on endpoints for each row execute function open_lane();
