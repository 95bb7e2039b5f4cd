-- Ends leases whose requests were never started, so no attempt is written and nothing counts against anyone.
-- A message with a `cancel` reason can never be sent. The caller holds the lanes' locks.
create or replace function give_back_leases(p_leases json) returns void language plpgsql as $$
declare
  l record;
  v_probe boolean;
begin
  for l in
    select * from json_to_recordset(p_leases) as (endpoint text, turn bigint, message uuid, due_at timestamptz, cancel text)
  loop
    delete from leases where endpoint_id = l.endpoint and turn = l.turn and message_id = l.message
    returning probe into v_probe;
    continue when not found;
    if l.cancel is not null then
      perform cancel_message(l.message, l.cancel);
    elsif v_probe then
      -- A probe ignores due times, so this very turn would lease it again.
      update lanes set next_probe_at = l.due_at where endpoint_id = l.endpoint and next_probe_at < l.due_at;
    end if;
    perform schedule_message(l.message, l.due_at);
  end loop;
end $$;
