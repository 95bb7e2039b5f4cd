import { Injectable } from '@nestjs/common';
import { PayloadVault } from '@waybill/blobs';
import { Database } from '@waybill/ledger';
import { Batches } from './batches';

const BLOBS_AT_ONCE = 20;

/** Removes the blobs of deleted payloads, apart from the deletion so that a failing store holds nothing else up. */
@Injectable()
export class DiscardedBlobs {
  constructor(
    private readonly db: Database,
    private readonly vault: PayloadVault,
    private readonly batches: Batches,
  ) {}

  remove(): Promise<void> {
    return this.batches.repeat(async () => {
      const blobs = await this.db.query<{ blobKey: string }>(
        'select blob_key as "blobKey" from discarded_blobs limit $1',
        [BLOBS_AT_ONCE],
      );
      if (blobs.length === 0) return false;
      await Promise.all(blobs.map((blob) => this.vault.erase(blob)));
      await this.db.query('delete from discarded_blobs where blob_key = any($1)', [blobs.map((blob) => blob.blobKey)]);
      return true;
    });
  }
}
