import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { testDatabase } from '@waybill/testing';
import { Prisma } from '../generated/client';

const SQL_TYPES = {
  String: 'text',
  Boolean: 'bool',
  Int: 'int4',
  BigInt: 'int8',
  Float: 'float8',
  Bytes: 'bytea',
  Json: 'jsonb',
  DateTime: 'timestamp',
  Decimal: 'numeric',
  Uuid: 'uuid',
  SmallInt: 'int2',
  Real: 'float4',
  DoublePrecision: 'float8',
  Timestamptz: 'timestamptz',
  Date: 'date',
};

const folder = join(__dirname, '../../prisma');
const schema = readdirSync(folder)
  .map((file) => readFileSync(join(folder, file), 'utf8'))
  .join('\n');

// The generated client does not say which fields are optional or what their native types are, so this reads the files.
const models = [...schema.matchAll(/^(model|view) (\w+) \{$(.*?)^\}/gms)].map(([, kind, name, body]) => ({
  name,
  isView: kind === 'view',
  table: /@@map\("(\w+)"\)/.exec(body)?.[1] ?? name,
  fields: [...body.matchAll(/^ +(\w+) +(\w+)(\[\]|\?)?(.*)$/gm)]
    .filter(([, , type]) => type in SQL_TYPES)
    .map(([, field, type, modifier, attributes]) => ({
      column: /@map\("(\w+)"\)/.exec(attributes)?.[1] ?? field,
      type: (modifier === '[]' ? '_' : '') + SQL_TYPES[/@db\.(\w+)/.exec(attributes)?.[1] ?? type],
      optional: modifier === '?',
    })),
}));

let db;
beforeAll(async () => {
  db = await testDatabase();
});

it('reads every model that the client has', () => {
  expect(models.map(({ name }) => name).sort()).toEqual(Object.keys(Prisma.ModelName).sort());
});

it.each(models)('$name has the columns of $table', async ({ name, table, isView, fields }) => {
  // Prisma has no optional lists, and PostgreSQL calls every column of a view nullable.
  const columns = await db.query(
    `select column_name as column, udt_name as type, is_nullable = 'YES' and data_type <> 'ARRAY' as optional
     from information_schema.columns where table_schema = 'public' and table_name = $1`,
    [table],
  );
  const describe = (list) => list.map((it) => `${it.column} ${it.type}${it.optional && !isView ? '?' : ''}`).sort();

  expect(describe(fields)).toEqual(describe(columns));
  await expect(db.prisma[name[0].toLowerCase() + name.slice(1)].findMany()).resolves.toBeInstanceOf(Array);
});
