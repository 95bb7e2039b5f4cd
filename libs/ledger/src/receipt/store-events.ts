import type { Uuid } from '@waybill/domain';
import type { Queryable } from '../database';
import type { BatchResult, EarlierEvent, EventBatch, EventRecord } from './event-record';
import { idempotencyHash, idempotencyScope } from './idempotency';

type Answer = Extract<BatchResult, { kind: 'stale' }> | { kind: 'stored'; duplicates: Record<Uuid, EarlierEvent> };

/** Stores a batch in one transaction: all of it but its duplicates, or nothing. */
export async function storeEvents(db: Queryable, batch: EventBatch): Promise<BatchResult> {
  const hashes: Uuid[] = [];
  const scopes: string[] = [];
  const keyedIds: Uuid[] = [];
  const parts: Buffer[] = [];
  let offset = 1;

  const rows = batch.events.map((event) => {
    if (event.idempotencyKey !== null) {
      hashes.push(idempotencyHash(event.idempotencyKey));
      scopes.push(idempotencyScope(event));
      keyedIds.push(event.id);
    }
    const row = toRow(event, offset);
    for (const part of [event.payload.body, event.payload.maskedView]) {
      if (!part) continue;
      parts.push(part);
      offset += part.length;
    }
    return row;
  });

  const [{ answer }] = (await db.query<{ answer: Answer }>(
    'select store_events($1, $2, $3, $4, $5, $6, $7, $8, $9) as answer',
    [
      new Date(batch.nowMs).toISOString(),
      batch.sharedRevision,
      [...batch.accountRevisions.keys()],
      [...batch.accountRevisions.values()],
      hashes,
      scopes,
      keyedIds,
      JSON.stringify(rows),
      Buffer.concat(parts),
    ],
  )) as [{ answer: Answer }];
  return answer.kind === 'stale' ? answer : { kind: 'stored', duplicates: new Map(Object.entries(answer.duplicates)) };
}

// Absent fields are left out, since the server pays for each one that it parses.
function toRow(event: EventRecord, offset: number): object {
  const { payload, messages, orderingKey } = event;
  return {
    id: event.id,
    account: event.accountId,
    source: event.sourceId ?? undefined,
    type: event.type,
    version: event.version ?? undefined,
    key: event.idempotencyKey ?? undefined,
    ordering_key: orderingKey ?? undefined,
    content_type: event.contentType ?? undefined,
    headers: event.headers ? JSON.stringify(event.headers) : undefined,
    auth: event.authentication,
    remark: event.remark ?? undefined,
    traceparent: event.traceparent ?? undefined,
    sha256: event.payloadSha256,
    size: event.payloadBytes,
    held: event.held || undefined,
    body_at: offset,
    body_size: payload.body?.length,
    view_size: payload.maskedView?.length,
    key_id: payload.keyId ?? undefined,
    masked_paths: payload.maskedPaths ?? undefined,
    blob_key: payload.blobKey ?? undefined,
    messages: messages.map((message) => message.id),
    endpoints: messages.map((message) => message.endpointId),
    ordering_keys: orderingKey === null ? undefined : messages.map(({ ordered }) => (ordered ? orderingKey : null)),
  };
}
