import { hash } from 'node:crypto';
import type { Uuid } from '@waybill/domain';

/** The first 16 bytes of a key's SHA-256, written as a UUID. */
export function idempotencyHash(key: string): Uuid {
  const hex = hash('sha256', key);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`;
}

/** A provider's ids belong to its source, and a publisher's keys to the account. */
export function idempotencyScope({ accountId, sourceId }: { accountId: string; sourceId: string | null }): string {
  return sourceId === null ? `account:${accountId}` : `source:${sourceId}`;
}
