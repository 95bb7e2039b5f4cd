import { lowestUuidAt, type PlatformReading, type SendableHead } from '@waybill/domain';
import { laneHeads, type Queryable } from '@waybill/ledger';

/** Enough for a 99th percentile, and a bound on the cost under load. */
const MOST_SAMPLES = 2000;
/** From here on a worker confines an endpoint to the room that it keeps for slow ones. */
const SLOW_MS = 250;

export type LedgerReading = Omit<PlatformReading, 'nowMs' | 'brokerUp'>;

export async function readPlatform(db: Queryable, at: { nowMs: number; recentMs: number }): Promise<LedgerReading> {
  const heads = await readSendableHeads(db, at.nowMs);
  const silenceOf = (service: string): string =>
    `(select milliseconds(now()) - milliseconds(max(seen_at)) from heartbeats where service = '${service}')`;

  // Only quick successes are sampled: a worker may rightly make a slow or failing endpoint wait its turn.
  const [reading] = await db.query<Omit<LedgerReading, 'heads'>>(
    `select ${silenceOf('receiver')} as "receiverSilenceMs", ${silenceOf('delivery-worker')} as "workerSilenceMs",
       (select json_build_object('endpointId', '', 'messageId', message_id, 'yielding', false,
                                 'sendableSinceMs', milliseconds(leased_at))
        from leases order by leased_at limit 1) as "oldestLease",
       (select json_build_object('messageId', message_id, 'waitMs', queue_wait_ms) from (
          select *, cume_dist() over (order by queue_wait_ms) as share from (
            select *, avg(duration_ms) over (partition by endpoint_id) as usual_ms from (
              select message_id, endpoint_id, queue_wait_ms, duration_ms, error_class from attempts
              where id >= $1 and id < $2 order by id desc limit $3
            ) as latest
          ) as timed where error_class is null and queue_wait_ms is not null and greatest(duration_ms, usual_ms) < $4
        ) as ranked where share >= 0.99 order by share limit 1) as "recentWait"`,
    [lowestUuidAt(at.nowMs - at.recentMs), lowestUuidAt(at.nowMs + at.recentMs), MOST_SAMPLES, SLOW_MS],
  );
  return { receiverSilenceMs: null, workerSilenceMs: null, ...reading, heads };
}

async function readSendableHeads(db: Queryable, nowMs: number): Promise<SendableHead[]> {
  const heads = (await laneHeads(db, nowMs)).filter(({ sendable }) => sendable);
  if (heads.length === 0) return [];
  const rows = await db.query<{ id: string }>(
    `select endpoint_id as id from lanes where consecutive_failures > 0 and endpoint_id = any($1)
     union select endpoint_id from leases`,
    [heads.map(({ endpointId }) => endpointId)],
  );
  const yielding = new Set(rows.map(({ id }) => id));
  return heads.map((head) => ({ ...head, yielding: yielding.has(head.endpointId) }));
}
