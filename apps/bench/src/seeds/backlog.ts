import { EVENT_TYPE } from '../load/publishers';
import type { Span } from '../load/tally';
import type { Waybill } from '../pipelines/waybill';
import { query } from '../rig/servers';
import type { Testbed } from '../running/testbed';
import { idSql, PAYLOAD_SQL } from './sql';

const SPREAD_OVER_MS = 60_000;

export interface Backlog {
  /** The events' numbers, which their payloads are stamped with. */
  events: Span;
  /** They go to these accounts in turn, each of which has one endpoint. */
  accounts: Span;
}

/** Writes the rows that receipt would have written over the last minute. Pause the endpoints first. */
export async function seedBacklog({ pipeline, tally }: Testbed<Waybill>, backlog: Backlog): Promise<void> {
  const {
    events: [first, end],
    accounts: [from, to],
  } = backlog;
  const rows = `from (
    select n, ${idSql('event', 'ms', 'n')} as event_id, ${idSql('message', 'ms', 'n')} as message_id,
      'a' || lane as account, 'e' || lane as endpoint, to_timestamp(ms / 1000.0) as at
    from (
      select n, ${from} + (n - ${first}) % ${to - from} as lane,
        ${Date.now() - SPREAD_OVER_MS} + (n - ${first}) * ${SPREAD_OVER_MS} / ${end - first} as ms
      from generate_series(${first}::bigint, ${end - 1}) as n
    ) as numbered
  ) as backlog`;
  const insert = (into: string, values?: unknown[]): Promise<unknown> =>
    query(pipeline.databaseUrl, `insert into ${into} ${rows}`, values);

  await Promise.all([
    insert(
      `events (id, account_id, type, content_type, authentication, payload_sha256, payload_bytes)
       select event_id, account, '${EVENT_TYPE}', 'application/json', 'key:load', sha256(${PAYLOAD_SQL}), 1024`,
      [tally.payloads],
    ),
    insert(`payloads (event_id, body) select event_id, ${PAYLOAD_SQL}`, [tally.payloads]),
    insert(`messages (id, event_id, account_id, endpoint_id, event_type, state, next_attempt_at)
            select message_id, event_id, account, endpoint, '${EVENT_TYPE}', 'pending', at`),
    insert(`due (endpoint_id, background, due_at, message_id, event_id, payload_bytes)
            select endpoint, false, at, message_id, event_id, 1024`),
  ]);
  // Autovacuum and the checkpointer would long have caught up with a backlog that grew at its own pace.
  await query(pipeline.databaseUrl, 'vacuum analyze events, payloads, messages, due');
  await query(pipeline.databaseUrl, 'checkpoint');
}
