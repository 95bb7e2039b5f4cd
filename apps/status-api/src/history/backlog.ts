import type { Uuid } from '@waybill/domain';
import type { Queryable } from '@waybill/ledger';

export interface Backlog {
  waiting: number;
  /** Counting stopped at the limit. */
  capped: boolean;
  inFlight: number;
  /** The waiting message that is due first. */
  nextMessageId: Uuid | null;
}

/** Counts no further than `limit`, so that a million waiting messages cost no more than that many. */
export async function readBacklog(db: Queryable, endpointId: string, limit: number): Promise<Backlog> {
  const [lane] = await db.query<Omit<Backlog, 'capped'>>(
    `select (select count(*) from (select from due where endpoint_id = $1 limit $2) counted)::integer
            -- The first message of each ordering key is due or leased already.
            + (select count(*) - count(distinct ordering_key)
                 from (select ordering_key from key_queue where endpoint_id = $1 limit 2 * $2) counted)::integer as waiting,
            (select count(*) from leases where endpoint_id = $1)::integer as "inFlight",
            (select message_id from unnest(array[false, true]) as kind,
                    lateral (select due_at, message_id from due where endpoint_id = $1 and background = kind
                              order by due_at limit 1) head
              order by due_at limit 1) as "nextMessageId"`,
    [endpointId, limit],
  );
  const { waiting = 0, inFlight = 0, nextMessageId = null } = lane ?? {};
  return { waiting: Math.min(waiting, limit), capped: waiting >= limit, inFlight, nextMessageId };
}
