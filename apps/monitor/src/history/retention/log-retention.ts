import { Injectable } from '@nestjs/common';
import { type Cutoff, lowestUuidAt } from '@waybill/domain';
import { Database, discardBlobsOf } from '@waybill/ledger';
import { Batches } from '../batches';
import { dropPartitions } from './drop-partitions';

const PAGES_AT_ONCE = 100;

/** Removes events, messages and attempts that have passed their retention, and what is remembered about them. */
@Injectable()
export class LogRetention {
  constructor(
    private readonly db: Database,
    private readonly batches: Batches,
  ) {}

  /** No message of an older event may still be in a lane. */
  async expire({ beforeMs, daysBeforeMs }: Cutoff): Promise<void> {
    const before = [lowestUuidAt(beforeMs)];
    await this.batches.repeat(async () => {
      const deleted = await this.db.query(
        `with deleted as (
           delete from kept_payloads
            where event_id = any(array(select event_id from kept_payloads where event_id < $1 limit 500))
           returning blob_key),
         discarded as (${discardBlobsOf('deleted')})
         select from deleted limit 1`,
        before,
      );
      return deleted.length > 0;
    });
    // Keys go first: one that outlived its event would turn a new event away as a duplicate of nothing.
    await this.forgetIdempotencyKeys(beforeMs);
    await dropPartitions(this.db, ['attempts', 'messages', 'events'], daysBeforeMs);
    await this.batches.deleteAll('attempts', 'id < $1', before);
    // By its event, since a backfilled message is in a later day.
    await this.batches.deleteAll('messages', 'event_id < $1', before);
    await this.batches.deleteAll('events', 'id < $1', before);
    await this.batches.deleteAll('duplicates', 'event_id < $1', before);
    await this.batches.deleteAll('jobs', 'finished_at < $1', [new Date(beforeMs)]);
  }

  /** Page by page: an index on the keys' age would cost every receipt more than this walk costs once a day. */
  private async forgetIdempotencyKeys(beforeMs: number): Promise<void> {
    const [table] = await this.db.query<{ pages: number }>(
      `select (pg_relation_size('idempotency_keys') / current_setting('block_size')::integer)::float8 as pages`,
    );
    await this.batches.walk(0, async (page) => {
      if (page >= (table?.pages ?? 0)) return undefined;
      await this.db.query('delete from idempotency_keys where ctid >= $1::tid and ctid < $2::tid and event_id < $3', [
        `(${page},0)`,
        `(${page + PAGES_AT_ONCE},0)`,
        lowestUuidAt(beforeMs),
      ]);
      return page + PAGES_AT_ONCE;
    });
  }
}
