import type { Uuid } from '@waybill/domain';
import type { Queryable, StoredPayload } from '@waybill/ledger';

/** Fetches only the form that is wanted, since a masked payload is stored twice and may be 25 MB each time. */
export async function readPayload(
  db: Queryable,
  eventId: Uuid,
  form: 'exact' | 'view',
): Promise<StoredPayload | undefined> {
  const [stored] = await db.query<StoredPayload>(
    `select case when $2 or key_id is null then body end as body, case when not $2 then masked_view end as "maskedView",
       key_id as "keyId", masked_paths as "maskedPaths", blob_key as "blobKey"
     from all_payloads where event_id = $1 limit 1`,
    [eventId, form === 'exact'],
  );
  return stored;
}
