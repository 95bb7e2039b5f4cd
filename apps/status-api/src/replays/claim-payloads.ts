import type { Uuid } from '@waybill/domain';
import type { Queryable } from '@waybill/ledger';

/** The events whose payloads are still there. Retention keeps them for the messages that this transaction queues. */
export async function claimPayloads(tx: Queryable, eventIds: Uuid[]): Promise<Set<Uuid>> {
  const rows = await tx.query<{ id: Uuid }>('select id from unnest($1::uuid[]) as id where claim_payload(id)', [
    eventIds,
  ]);
  return new Set(rows.map(({ id }) => id));
}
