import { Problem, timeOfUuid, type Uuid } from '@waybill/domain';
import type { Log } from '@waybill/service';
import type { BlobStore } from './blob-store';

const ROOT = 'payloads/';

/** One prefix for each day, so that retention need not know the names, and finds blobs whose event was never stored. */
export function blobKeyOf(eventId: Uuid): string {
  return prefixOfDay(timeOfUuid(eventId)) + eventId;
}

export function viewKeyOf(blobKey: string): string {
  return `${blobKey}.view`;
}

function prefixOfDay(atMs: number): string {
  return `${ROOT}${new Date(atMs).toISOString().slice(0, 10)}/`;
}

/** The payloads' part of the blob store, with its failures as problems that a caller can act on. */
export class PayloadBlobs {
  constructor(
    private readonly store: BlobStore | undefined,
    private readonly log: Log,
  ) {}

  get enabled(): boolean {
    return this.store !== undefined;
  }

  write(key: string, bytes: Buffer): Promise<void> {
    return this.use((store) => store.put(key, bytes, { confidential: true }));
  }

  async read(key: string): Promise<Buffer> {
    const bytes = await this.use((store) => store.get(key));
    if (bytes) return bytes;
    throw new Problem(410, 'payload_expired', 'The payload is no longer in the blob store. Publish the event again.');
  }

  remove(blobKey: string): Promise<void> {
    return this.use((store) => store.delete(blobKey, viewKeyOf(blobKey)));
  }

  async days(): Promise<number[]> {
    if (!this.enabled) return [];
    const names = await this.use((store) => store.folders(ROOT));
    return names.filter((name) => /^\d{4}-\d\d-\d\d$/.test(name)).map((name) => Date.parse(name));
  }

  async dropDay(dayMs: number, keptBlobKeys: ReadonlySet<string>): Promise<void> {
    if (!this.enabled) return;
    const kept = new Set([...keptBlobKeys].flatMap((key) => [key, viewKeyOf(key)]));
    await this.use((store) => store.deletePrefix(prefixOfDay(dayMs), kept));
  }

  async close(): Promise<void> {
    await this.store?.close();
  }

  private async use<T>(operation: (store: BlobStore) => Promise<T>): Promise<T> {
    if (!this.store) throw unavailable('This payload is in a blob store. Set WAYBILL_BLOB_URL for every service.');
    try {
      return await operation(this.store);
    } catch (err) {
      this.log.error({ err }, 'The blob store failed');
      throw unavailable('The store for large payloads cannot be used just now. Try again shortly.');
    }
  }
}

function unavailable(detail: string): Problem {
  return new Problem(503, 'blob_store_unavailable', detail, { headers: { 'retry-after': '5' } });
}
