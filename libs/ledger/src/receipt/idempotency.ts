import { hash } from 'node:crypto';
import type { Uuid } from '@waybill/domain';
import type { EventRecord } from './event-record';

/** The first 16 bytes of a key's SHA-256, written as a UUID. */
export function idempotencyHash(key: string): Uuid {
  const hex = hash('sha256', key);
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-${hex.slice(12, 16)}-${hex.slice(16, 20)}-${hex.slice(20, 32)}`;
}

/** A provider's ids belong to its source, and a publisher's keys to the account. */
export function idempotencyScope(event: Pick<EventRecord, 'accountId' | 'sourceId' | 'idempotencySpace'>): string {
  if (event.sourceId === null) return event.accountId;
  const space = event.idempotencySpace === undefined ? '' : `:${idempotencyHash(event.idempotencySpace)}`;
  // With the account, since another may take a deleted source's id.
  return `${event.accountId}:${event.sourceId}${space}`;
}
