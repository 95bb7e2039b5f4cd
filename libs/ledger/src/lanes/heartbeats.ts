import type { ServiceName } from '@waybill/domain';
import type { Queryable } from '../database';

/** A gap this long between beats may have been the database's, so it proves nothing about anyone's silence. */
const RENEW = `seen_at = now(),
  steady_since = case when h.seen_at < now() - interval '5 seconds' then now() else h.steady_since end`;

export async function beat(db: Queryable, { id, service }: { id: string; service: ServiceName }): Promise<void> {
  await db.query(`insert into heartbeats as h (id, service) values ($1, $2) on conflict (id) do update set ${RENEW}`, [
    id,
    service,
  ]);
}

/** Unlike `beat`, it never brings back a worker that has been reaped: false says that its leases are gone. */
export async function renewHeartbeat(db: Queryable, id: string): Promise<boolean> {
  const rows = await db.query(`update heartbeats h set ${RENEW} where id = $1 returning id`, [id]);
  return rows.length > 0;
}

/** For a clean stop. A worker that still has leases stays, to be reaped. Also clears what crashed services left. */
export async function forgetHeartbeat(db: Queryable, id: string): Promise<void> {
  await db.query(
    `delete from heartbeats
     where (id = $1 and (service <> 'delivery-worker' or not exists (select from leases where worker = $1)))
        or (service <> 'delivery-worker' and seen_at < now() - interval '1 day')`,
    [id],
  );
}

/**
 * Records the leases of dead workers as interrupted, and returns the lanes that now need a wake-up.
 * `survivor` is for the embedded database, whose lock proves every other worker dead.
 */
export async function reapDeadWorkers(db: Queryable, reaper: { nowMs: number; survivor?: string }): Promise<string[]> {
  const endpointIds = new Set<string>();
  for (;;) {
    const [row] = await db.query<{ lanes: string[] | null }>('select reap_dead_worker($1, $2) as lanes', [
      new Date(reaper.nowMs),
      reaper.survivor ?? null,
    ]);
    if (!row?.lanes) return [...endpointIds];
    for (const endpointId of row.lanes) endpointIds.add(endpointId);
  }
}
