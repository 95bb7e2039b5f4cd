import { randomBytes } from 'node:crypto';
import { newUuid } from '@waybill/domain';
import { DATABASE_KINDS, testDatabase } from '@waybill/testing';
import { ensurePartitions } from '../database';
import { readPayloads } from './read-payloads';

const nowMs = Date.parse('2030-01-01T00:00:00Z');
const PLAIN = { body: null, keyId: null, maskedPaths: null, blobKey: null, maskedView: null };

it.each(DATABASE_KINDS)('reads exact bytes from $name, and leaves out what is gone', async ({ embedded }) => {
  const db = await testDatabase({ embedded });
  await ensurePartitions(db, nowMs);
  const stored = new Map();
  for (const [table, fields] of [
    ['payloads', { body: randomBytes(300_000), keyId: 7, maskedPaths: ['a."b"', 'é'] }],
    ['payloads', { body: Buffer.alloc(0) }],
    ['payloads', { blobKey: '2030/01/01/blob' }],
    ['kept_payloads', { body: Buffer.alloc(20_000, 'compressible\0') }],
  ]) {
    const [id, payload] = [newUuid(nowMs), { ...PLAIN, ...fields }];
    const values = [id, payload.body, payload.keyId, payload.maskedPaths, payload.blobKey];
    await db.query(
      `insert into ${table} (event_id, body, key_id, masked_paths, blob_key) values ($1, $2, $3, $4, $5)`,
      values,
    );
    stored.set(id, payload);
  }

  expect(await readPayloads(db, [...stored.keys(), newUuid(nowMs)])).toEqual(stored);
  expect(await readPayloads(db, [newUuid(nowMs)])).toEqual(new Map());
  await expect(readPayloads(db, [`'`])).rejects.toThrow('invalid input syntax for type uuid');
});
