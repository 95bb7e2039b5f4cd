import { type AlertRule, type Finding, type NoticeType, type OpenAlert, OWNER_RULES, type Uuid } from '@waybill/domain';
import type { Queryable } from '@waybill/ledger';
import { type Channel, OPERATOR_RECIPIENT } from './notifications/sender';

export type NewAlert = Finding & { id: Uuid; openedAtMs: number };

export const ALERT_COLUMNS = `a.id, a.rule, a.account_id as "accountId", a.endpoint_id as "endpointId",
  a.source_id as "sourceId", a.summary, a.example_message_id as "exampleMessageId", a.severity, a.baseline,
  milliseconds(a.opened_at) as "openedAtMs", milliseconds(a.clear_since) as "clearSinceMs"`;

export function readOpenAlerts(
  db: Queryable,
  rules: readonly AlertRule[],
  endpointIds?: readonly string[],
): Promise<OpenAlert[]> {
  return db.query<OpenAlert>(
    `select ${ALERT_COLUMNS} from alerts a
     where resolved_at is null and rule = any($1) and ($2::text[] is null or endpoint_id = any($2))`,
    [rules, endpointIds ?? null],
  );
}

/** Gives the ids of those that were not open already. One without an example gets the latest message that fits. */
export async function insertAlerts(tx: Queryable, alerts: readonly NewAlert[]): Promise<Uuid[]> {
  if (alerts.length === 0) return [];
  const rows = await tx.query<{ id: Uuid }>(
    `insert into alerts (id, rule, account_id, endpoint_id, source_id, summary, severity, baseline, opened_at,
                         example_message_id)
     select id, rule, "accountId", "endpointId", "sourceId", summary, severity, baseline,
       to_timestamp("openedAtMs" / 1000), coalesce("exampleMessageId",
         (select max(id::text)::uuid from unnest('{exhausted,failed}'::text[]) as dead, lateral (
            select id from messages where f.rule = 'dead_letters' and endpoint_id = f."endpointId"
              and account_id = f."accountId" and unusual_state = dead order by id desc limit 1) as latest),
         (select last_failed_message_id from lanes where f.rule = 'error_rate' and endpoint_id = f."endpointId"),
         (select id from messages where endpoint_id = f."endpointId" and account_id = f."accountId"
          order by id desc limit 1),
         (select id from messages where event_id = (
            select id from events where source_id = f."sourceId" and account_id = f."accountId" order by id desc limit 1
          ) limit 1))
     from json_to_recordset($1) as f (id uuid, rule text, "accountId" identifier, "endpointId" identifier,
       "sourceId" identifier, summary text, severity text, baseline float8, "openedAtMs" float8, "exampleMessageId" uuid)
     where "accountId" is null or exists (select from accounts where id = "accountId" for key share)
     on conflict do nothing returning id`,
    [JSON.stringify(alerts)],
  );
  return rows.map(({ id }) => id);
}

/** Gives the ids of those that were still open. */
export async function resolveAlerts(tx: Queryable, alerts: readonly OpenAlert[], nowMs: number): Promise<Uuid[]> {
  if (alerts.length === 0) return [];
  const rows = await tx.query<{ id: Uuid }>(
    'update alerts set resolved_at = $2 where id = any($1) and resolved_at is null returning id',
    [alerts.map(({ id }) => id), new Date(nowMs)],
  );
  return rows.map(({ id }) => id);
}

export async function amendAlerts(tx: Queryable, alerts: readonly OpenAlert[]): Promise<void> {
  if (alerts.length === 0) return;
  await tx.query(
    `update alerts a set severity = new.severity, clear_since = to_timestamp("clearSinceMs" / 1000)
     from json_to_recordset($1) as new (id uuid, severity text, "clearSinceMs" float8)
     where a.id = new.id and resolved_at is null`,
    [JSON.stringify(alerts)],
  );
}

/** Draws the id of the next outage. False where this one has been recorded already. */
export async function retireOutageId(tx: Queryable, id: Uuid): Promise<boolean> {
  const rows = await tx.query('update monitor_lease set outage_id = default where outage_id = $1 returning 1', [id]);
  return rows.length > 0;
}

export interface Announcing {
  type: NoticeType;
  alertIds: readonly Uuid[];
  operatorChannels: readonly Channel[];
  canMail: boolean;
  nowMs: number;
}

export async function enqueueNotifications(tx: Queryable, announcing: Announcing): Promise<void> {
  const { type, alertIds, operatorChannels, canMail, nowMs } = announcing;
  if (alertIds.length === 0) return;
  await tx.query(
    `insert into alert_notifications (alert_id, type, recipient, channel, due_at)
     select a.id, $1, recipient, channel, $2 from alerts a
     left join accounts owner on owner.id = a.account_id and a.rule = any($3)
     cross join lateral (
       select $4::text, unnest($5::text[])
       union all select owner.id, 'webhook' where owner.sealed_alert_url is not null
       union all select owner.id, 'mail' where $6 and owner.owner_email is not null and owner.owner_email_confirmed
     ) as destination (recipient, channel)
     where a.id = any($7) order by a.id
     on conflict do nothing`,
    [type, new Date(nowMs), OWNER_RULES, OPERATOR_RECIPIENT, operatorChannels, canMail, alertIds],
  );
}

/** One incident is open for as long as any alert with a severity is. */
export async function followIncident(tx: Queryable, nowMs: number): Promise<void> {
  await tx.query(
    `with worst as (
       select id, severity, rule, opened_at from alerts where resolved_at is null and severity is not null
       order by severity = 'outage' desc, opened_at limit 1
     ), ended as (
       update incidents set resolved_at = $1 where resolved_at is null and not exists (table worst)
     )
     insert into incidents as ongoing (id, severity, rule, opened_at) table worst
     on conflict ((true)) where resolved_at is null do update set severity = excluded.severity, rule = excluded.rule
     where excluded.severity = 'outage' and ongoing.severity = 'degraded'`,
    [new Date(nowMs)],
  );
}
