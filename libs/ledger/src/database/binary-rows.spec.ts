import { DATABASE_KINDS, testDatabase } from '@waybill/testing';
import fc from 'fast-check';
import { binaryRows } from './binary-rows';

const optional = (arbitrary) => fc.option(arbitrary, { nil: null });
const text = fc.string({ unit: 'binary', maxLength: 400, size: 'max' }).map((it) => it.replaceAll('\0', ''));
const bytes = fc.uint8Array({ maxLength: 600, size: 'max' }).map((it) => Buffer.from(it));
const row = fc.record({
  boolean: fc.boolean(),
  smallint: optional(fc.integer({ min: -32_768, max: 32_767 })),
  integer: optional(fc.integer()),
  bigint: fc.maxSafeInteger(),
  time: optional(fc.integer({ min: 0, max: Date.UTC(9000) })),
  uuid: fc.uuid(),
  text: optional(text),
  json: optional(fc.array(text, { maxLength: 2 })),
  hexBytes: optional(bytes.map((it) => it.toString('hex'))),
  bytes: optional(bytes),
});

it.each(DATABASE_KINDS)('is read back whole by $name', async ({ embedded }) => {
  const db = await testDatabase({ embedded });
  await db.query(`create type sample as (
    a boolean, b smallint, c integer, d bigint, e timestamptz, f uuid, g text, h json, i bytea, j bytea)`);

  const roundTrip = async (rows) => {
    const parameter = binaryRows(rows, (writer, fields) => {
      for (const [type, value] of Object.entries(fields)) writer[type](value);
    });
    const read = await db.query(
      `select a as boolean, b as smallint, c as integer, d::float8 as bigint, milliseconds(e) as time, f as uuid,
         g as text, h as json, encode(i, 'hex') as "hexBytes", j as bytes
       from unnest($1::sample[])`,
      [parameter],
    );
    expect(read).toEqual(rows);
  };
  await fc.assert(fc.asyncProperty(fc.array(row, { maxLength: 6 }), roundTrip), { seed: 1, numRuns: 60 });
});
