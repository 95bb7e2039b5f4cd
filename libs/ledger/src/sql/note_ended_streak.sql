-- A success wipes a lane's count of failures, and may do so before any monitor has seen that it reached ten.
create or replace function note_ended_streak() returns trigger language plpgsql as $$
begin
  insert into ended_streaks (endpoint_id, failures, last_failed_message_id)
  values (old.endpoint_id, old.consecutive_failures, old.last_failed_message_id);
  return null;
end $$;

create or replace trigger note_ended_streak after update of consecutive_failures on lanes for each row
  when (old.consecutive_failures >= 10 and new.consecutive_failures < old.consecutive_failures)
  execute function note_ended_streak();
