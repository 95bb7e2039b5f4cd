import { untilSettled } from '../checker/read-ledger';
import { post } from '../deployment';
import { ORDERED_FAILS_EVERY } from '../traffic/consumers';
import type { ChaosRun } from './run-chaos';

/** Each takes another row, so that none hides the next. */
const DAMAGE = [
  'delete from payloads where event_id = (select id from events order by id offset 0 limit 1)',
  `update payloads set body = body || ' ' where event_id = (select id from events order by id offset 1 limit 1)`,
  'delete from attempts where id = (select id from attempts where error_class is null order by id limit 1)',
  `update messages set state = 'pending' where id = (select id from messages order by id desc limit 1)`,
];

/** Breaks the promises on purpose, in the running system and its ledger, to show that the checker notices. */
export async function sabotage({ db, services, traffic }: ChaosRun): Promise<void> {
  const { publishers } = traffic;

  // Messages now overtake one that waits for its retry.
  await db.query(`update endpoints set ordered = false where id = 'ordered'`);
  for (let sent = 0; sent < 2 * ORDERED_FAILS_EVERY; sent++) await publishers.publish('http', 'edited', 'sabotaged');

  // A publisher's retry now makes a second event.
  const retry = await publishers.publish('http', 'viewed');
  await db.query('delete from idempotency_keys');
  await retry();

  // The checker knows of no replay, so to it this is a delivery repeated for no reason.
  await untilSettled(db);
  const { body } = await services.statusApi.api.get<{ data: { id: string }[] }>(
    '/v1/messages?endpoint=ordered&limit=1',
  );
  await post(services.statusApi.api, `/v1/messages/${body.data[0]?.id}/replay`, { reason: 'Sabotage' });

  await untilSettled(db);
  for (const statement of DAMAGE) await db.query(statement);
}
