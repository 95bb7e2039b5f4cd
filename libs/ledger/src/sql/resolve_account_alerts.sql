-- An account's alerts are erased with it, but the operator must still hear that the open ones are over.
-- Those stay, with nothing of the account left in them.
create or replace function resolve_account_alerts() returns trigger language plpgsql as $$
begin
  with ended as (
    update alerts a set account_id = null, endpoint_id = null, source_id = null, example_message_id = null,
      summary = 'The account that this alert was about has been deleted.',
      resolved_at = coalesce(a.resolved_at, greatest(now(), a.opened_at))
    where a.account_id = old.id
      and (a.resolved_at is null or exists (select from alert_notifications where alert_id = a.id and recipient = ''))
    returning a.id, a.opened_at
  ), unowned as (
    delete from alert_notifications where recipient = old.id
  )
  insert into alert_notifications (alert_id, type, recipient, channel, due_at)
  select ended.id, 'alert.resolved', '', channel, ended.opened_at
  from ended join alerts before on before.id = ended.id and before.resolved_at is null,
    unnest('{webhook,mail}'::text[]) as channel
  on conflict do nothing;
  return old;
end $$;

create or replace trigger resolve_account_alerts before delete on accounts for each row
  execute function resolve_account_alerts();
