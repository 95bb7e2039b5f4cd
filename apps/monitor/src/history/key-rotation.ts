import { Injectable } from '@nestjs/common';
import { PayloadVault } from '@waybill/blobs';
import { Clock, formatId, MINUTE_MS, Problem, SECOND_MS, type Uuid } from '@waybill/domain';
import { Database } from '@waybill/ledger';
import { Keyring, Log } from '@waybill/service';
import { BATCH_ROWS, Batches, NIL_UUID } from './batches';

export const SEALED_COLUMNS = [
  ['accounts', 'sealed_alert_url'],
  ['accounts', 'sealed_alert_secret'],
  ['endpoints', 'sealed_secrets'],
  ['sources', 'sealed_secrets'],
] as const;

/** Every process notes its primary key several times in this span. */
const IN_USE_FOR_MS = 15 * SECOND_MS;
/** Each try walks every payload. */
const RETRY_AFTER_MS = 10 * MINUTE_MS;

/** Seals everything again under the primary key, so that the older keys can be taken out of the settings. */
@Injectable()
export class KeyRotation {
  private restUntilMs = 0;

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
    private readonly vault: PayloadVault,
    private readonly batches: Batches,
    private readonly clock: Clock,
    private readonly log: Log,
  ) {}

  async advance(): Promise<void> {
    if (this.clock.now() < this.restUntilMs) return;
    const others = await this.db.query<{ id: number; lastPrimaryAt: string; inUse: boolean }>(
      `select id, last_primary_at::text as "lastPrimaryAt", last_primary_at > $2 as "inUse"
         from encryption_keys where id <> $1`,
      [this.keyring.primaryKeyId, new Date(this.clock.now() - IN_USE_FOR_MS)],
    );
    // During a deployment it is not known which key will win, and two monitors would undo each other's work.
    if (others.length === 0 || others.some(({ inUse }) => inUse)) return;

    for (const [table, column] of SEALED_COLUMNS) await this.resealColumn(table, column);
    const lostEventIds = await this.resealPayloads();
    if (lostEventIds.length > 0) return this.putOff(lostEventIds);

    for (const { id, lastPrimaryAt } of others) {
      // A process that used the key meanwhile may have sealed something behind the walk.
      const retired = await this.db.query(
        'delete from encryption_keys where id = $1 and last_primary_at = $2 returning id',
        [id, lastPrimaryAt],
      );
      if (retired.length > 0) this.log.info({ keyId: id }, 'An old encryption key is no longer needed');
    }
  }

  /** The blobs may be safe in a store that only this process does not see, and would be lost with their key. */
  private putOff(lostEventIds: Uuid[]): void {
    this.restUntilMs = this.clock.now() + RETRY_AFTER_MS;
    this.log.warn(
      { count: lostEventIds.length, eventIds: lostEventIds.slice(0, 10).map((id) => formatId('evt', id)) },
      'An old encryption key is kept, since blobs are missing. Check WAYBILL_BLOB_URL, or erase their events',
    );
  }

  private resealColumn(table: string, column: string): Promise<void> {
    return this.batches.walk('', async (after) => {
      const rows = await this.db.query<{ id: string; sealed: Buffer }>(
        `select id, ${column} as sealed from ${table} where id > $1 and ${column} is not null order by id limit 200`,
        [after],
      );
      for (const { id, sealed } of rows) {
        if (this.keyring.keyIdOf(sealed) === this.keyring.primaryKeyId) continue;
        // Where it no longer matches, it was saved meanwhile: under the primary key, and not to be overwritten.
        await this.db.query(`update ${table} set ${column} = $3 where id = $1 and ${column} = $2`, [
          id,
          sealed,
          this.keyring.seal(this.keyring.open(sealed)),
        ]);
      }
      return rows.at(-1)?.id;
    });
  }

  /** Gives the events whose blobs it could not find. */
  private async resealPayloads(): Promise<Uuid[]> {
    const lost: Uuid[] = [];
    await this.batches.walk(NIL_UUID, async (after) => {
      const rows = await this.db.query<{ id: Uuid; keyId: number | null }>(
        'select event_id as id, key_id as "keyId" from all_payloads where event_id > $1 order by event_id limit $2',
        [after, BATCH_ROWS],
      );
      for (const { id, keyId } of rows) {
        if (keyId === null || keyId === this.keyring.primaryKeyId) continue;
        await this.resealPayload(id).catch((error: unknown) => {
          if (!(error instanceof Problem && error.code === 'payload_expired')) throw error;
          lost.push(id);
        });
      }
      return rows.at(-1)?.id;
    });
    return lost;
  }

  /** One at a time, since a payload can be 25 MB. */
  private async resealPayload(eventId: Uuid): Promise<void> {
    const [stored] = await this.db.query<{ body: Buffer | null; keyId: number; blobKey: string | null }>(
      'select body, key_id as "keyId", blob_key as "blobKey" from all_payloads where event_id = $1',
      [eventId],
    );
    if (!stored) return;
    const resealed = await this.vault.reseal({ ...stored, maskedView: null, maskedPaths: null });
    // In the order in which retention moves a payload.
    for (const table of ['payloads', 'kept_payloads']) {
      const updated = await this.db.query(
        `update ${table} set body = $2, key_id = $3 where event_id = $1 returning event_id`,
        [eventId, resealed.body, resealed.keyId],
      );
      if (updated.length > 0) return;
    }
    // It was erased meanwhile, and its blob has just been written back.
    await this.vault.erase(stored);
  }
}
