import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { connectDatabase, startPgBouncer, tempFolder, testDatabase, testDatabaseUrl } from '@waybill/testing';
import { migrate } from './migrate';
import { isLaterVersion, readRelease } from './release';
import { assertSchemaUsable } from './schema-state';

function releaseWith(version, files) {
  const folder = tempFolder();
  for (const name of ['migrations', 'sql'])
    cpSync(join(__dirname, '..', name), join(folder, name), { recursive: true });
  for (const [name, sql] of Object.entries(files)) writeFileSync(join(folder, name), sql);
  return readRelease(folder, version);
}

const answering = (n) => ({
  'sql/answer.sql': `create or replace function answer() returns int language sql as 'select ${n}'`,
});
const answerOf = async (db) => (await db.query('select answer()'))[0].answer;

it.each([
  { name: 'directly', route: async (url) => url },
  { name: 'through PgBouncer', route: startPgBouncer },
])('runs each migration once when several start at once, $name', async ({ route }) => {
  const url = await route(await testDatabaseUrl({ migrated: false }));
  const dbs = await Promise.all(Array.from({ length: 5 }, () => connectDatabase(url)));

  const applied = await Promise.all(
    dbs.map(async (db) => {
      const names = await migrate(db);
      await assertSchemaUsable(db);
      return names;
    }),
  );

  expect(applied.flat()).toEqual(readRelease().migrations.map(({ name }) => name));
  const locks = await dbs[0].query(
    `select from pg_locks join pg_database on oid = database where locktype = 'advisory' and datname = current_database()`,
  );
  expect(locks).toEqual([]);
});

it('installs functions that changed, whichever calls which', async () => {
  const db = await testDatabase();
  await migrate(db, releaseWith('90.0.0', answering(1)));
  const later = { 'sql/later.sql': `create or replace function later() returns int language sql as 'select 2'` };
  await migrate(db, releaseWith('90.0.0', { ...answering('later()'), ...later }));
  expect(await answerOf(db)).toBe(2);
});

it.each([
  { name: 'version', version: '90.10.0', files: {} },
  { name: 'migration', version: '90.9.0', files: { 'migrations/9000_more.sql': 'create table more ()' } },
])('leaves alone the functions of a release with a later $name', async ({ version, files }) => {
  const db = await testDatabase();
  await migrate(db, releaseWith(version, { ...files, ...answering(2) }));

  const older = releaseWith('90.9.0', answering(1));
  await migrate(db, older);

  expect(await answerOf(db)).toBe(2);
  await expect(assertSchemaUsable(db, older)).resolves.toBeUndefined();
});

it('keeps nothing of a run that fails', async () => {
  const db = await testDatabase();
  const broken = releaseWith('90.0.0', {
    'migrations/9000_good.sql': 'create table good ()',
    'migrations/9001_bad.sql': 'select 1 / 0',
  });
  await expect(migrate(db, broken)).rejects.toThrow('division by zero');
  expect(await db.query(`select to_regclass('good') as good`)).toEqual([{ good: null }]);
  await expect(assertSchemaUsable(db, broken)).rejects.toThrow(/lacks 9000_good, 9001_bad .* "waybill migrate"/);
});

it('refuses a schema from which a later release has removed something', async () => {
  const db = await testDatabase();
  const removal = { 'migrations/9000_remove.sql': `update schema_release set oldest_usable_release = '90.0.0'` };
  await migrate(db, releaseWith('91.0.0', removal));
  await expect(assertSchemaUsable(db)).rejects.toThrow('needs Waybill 90.0.0 or later');
});

it.each([
  ['0.10.0', '0.9.0'],
  ['1.0.0', '1.0.0-rc.2'],
  ['1.0.0-rc.10', '1.0.0-rc.2'],
  ['1.0.1-rc.1', '1.0.0'],
])('puts %s after %s', (later, earlier) => {
  expect([isLaterVersion(later, earlier), isLaterVersion(earlier, later), isLaterVersion(later, later)]).toEqual([
    true,
    false,
    false,
  ]);
});
