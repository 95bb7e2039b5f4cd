import { Injectable } from '@nestjs/common';
import type { Uuid } from '@waybill/domain';
import {
  type AccountErasure,
  closeLane,
  Database,
  discardBlobsOf,
  foldTallies,
  idempotencyHash,
} from '@waybill/ledger';
import { Log } from '@waybill/service';
import { BATCH_ROWS, Batches } from './batches';

const EVENTS_AT_ONCE = 500;
/** A batch of events that passed its check just before the deletion has been stored by then. */
const SETTLE_MS = 1000;

/** Removes all that the ledger holds of deleted accounts, and then frees their ids. */
@Injectable()
export class AccountEraser {
  private readonly firstSeen = new Map<string, number>();

  constructor(
    private readonly db: Database,
    private readonly batches: Batches,
    private readonly log: Log,
  ) {}

  /** Accounts take turns of one batch, so that a large one does not hold up a small one. */
  erasePending(): Promise<void> {
    return this.batches.repeat(async () => {
      let progressed = false;
      for (const erasure of await this.db.prisma.accountErasure.findMany()) {
        if (await this.eraseSome(erasure)) progressed = true;
      }
      return progressed;
    });
  }

  /** False when it is done, or has to wait. */
  private async eraseSome({ accountId, endpointIds }: AccountErasure): Promise<boolean> {
    const seenAt = this.firstSeen.get(accountId) ?? performance.now();
    this.firstSeen.set(accountId, seenAt);
    const settled = performance.now() - seenAt >= SETTLE_MS;

    if (!(await this.closeLanes(accountId, endpointIds))) return false;
    if (await this.eraseEvents(accountId)) return true;
    for (const table of ['attempts', 'messages']) {
      if ((await this.batches.deleteSome(table, 'account_id = $1', [accountId])) > 0) return true;
    }
    if (await this.disownAudit(accountId)) return true;
    if (!settled) return false;
    if (!(await foldTallies(this.db)).complete) return true;
    await this.eraseHistory(accountId);

    await this.db.prisma.accountErasure.deleteMany({ where: { accountId } });
    this.firstSeen.delete(accountId);
    this.log.info({ account: accountId }, 'A deleted account has been erased');
    return false;
  }

  /** True once nothing of the account waits or is on the wire, so that no worker writes another attempt. */
  private async closeLanes(accountId: string, endpointIds: string[]): Promise<boolean> {
    let closed = true;
    for (const endpointId of endpointIds) {
      if (!(await closeLane(this.db, { endpointId, limit: BATCH_ROWS }))) closed = false;
    }
    // By the message, since an endpoint that was deleted before its account is not listed.
    const leased = await this.db.query(
      'select from leases where (select account_id from messages where id = message_id) = $1 limit 1',
      [accountId],
    );
    return closed && leased.length === 0;
  }

  private async eraseEvents(accountId: string): Promise<boolean> {
    const events = await this.db.query<{ id: Uuid; key: string | null }>(
      'select id, idempotency_key as key from events where account_id = $1 order by id limit $2',
      [accountId, EVENTS_AT_ONCE],
    );
    if (events.length === 0) return false;
    const ids = events.map(({ id }) => id);
    const keys = events.flatMap(({ id, key }) => (key === null ? [] : [{ id, hash: idempotencyHash(key) }]));
    await this.db.transaction(async (tx) => {
      // In the order in which retention moves a payload, so that one on its way is not missed.
      for (const table of ['payloads', 'kept_payloads']) {
        await tx.query(
          `with deleted as (delete from ${table} where event_id = any($1) returning blob_key) ${discardBlobsOf('deleted')}`,
          [ids],
        );
      }
      await tx.query(
        `delete from idempotency_keys held using json_to_recordset($1) as erased (id uuid, hash uuid)
          where held.hash = erased.hash and held.event_id = erased.id`,
        [JSON.stringify(keys)],
      );
      await tx.query('delete from duplicates where event_id = any($1)', [ids]);
      await tx.query('delete from events where id = any($1)', [ids]);
    });
    return true;
  }

  /** The operator keeps the trail, and a later account of the same id does not see it. */
  private async disownAudit(accountId: string): Promise<boolean> {
    const entries = await this.db.query(
      'update audit set account_id = null where id = any(array(select id from audit where account_id = $1 limit $2)) returning id',
      [accountId, BATCH_ROWS],
    );
    return entries.length > 0;
  }

  private async eraseHistory(accountId: string): Promise<void> {
    const subjects = await this.db.query<{ dimension: string; key: string }>(
      `select distinct dimension, key from hour_rollups where account_id = $1 and dimension in ('endpoint', 'source')`,
      [accountId],
    );
    for (const { dimension, key } of subjects) {
      await this.batches.deleteAll('minute_rollups', 'dimension = $1 and key = $2 and account_id = $3', [
        dimension,
        key,
        accountId,
      ]);
    }
    await this.batches.deleteAll('hour_rollups', 'account_id = $1', [accountId]);
    await this.batches.deleteAll('expirations', 'account_id = $1', [accountId]);
  }
}
