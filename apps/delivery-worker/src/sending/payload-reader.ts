import { Injectable } from '@nestjs/common';
import type { Uuid } from '@waybill/domain';
import { Database, LARGE_PAYLOAD_BYTES } from '@waybill/ledger';
import type { LeasedMessage, StoredPayload } from '@waybill/ledger';

/** Reads the payloads that a turn's answer leaves out. */
@Injectable()
export class PayloadReader {
  /** So that an event which fans out is read once. */
  private readonly reading = new Map<Uuid, Promise<StoredPayload | undefined>>();
  // One at a time for each size: it bounds memory, and leaves the pool's connections to turns and heartbeats.
  private readonly last: Record<'small' | 'large', Promise<unknown>> = {
    small: Promise.resolve(),
    large: Promise.resolve(),
  };

  constructor(private readonly db: Database) {}

  /** Undefined where it has expired or been erased. */
  read({ eventId, payloadBytes }: LeasedMessage): Promise<StoredPayload | undefined> {
    let payload = this.reading.get(eventId);
    if (payload) return payload;

    const size = payloadBytes > LARGE_PAYLOAD_BYTES ? 'large' : 'small';
    payload = this.last[size].then(() => this.query(eventId)).finally(() => this.reading.delete(eventId));
    this.reading.set(eventId, payload);
    this.last[size] = payload.then(ignore, ignore);
    return payload;
  }

  private async query(eventId: Uuid): Promise<StoredPayload | undefined> {
    const [payload] = await this.db.query<StoredPayload>(
      `select body, key_id as "keyId", masked_paths as "maskedPaths", blob_key as "blobKey", null as "maskedView"
       from all_payloads where event_id = $1 limit 1`,
      [eventId],
    );
    return payload;
  }
}

function ignore(): void {}
