import { HOUR_MS } from '@waybill/domain';
import type { PoolClient, QueryResult } from 'pg';
import { type Database, type Queryable, queryable } from './database';
import { hashOfSql, readRelease, type Release } from './release';
import { MIGRATIONS_TABLE, readSchemaState } from './schema-state';

// Building an index, or waiting for another process that builds one, outlasts the pool's usual limit.
const STATEMENT_TIMEOUT_MS = 6 * HOUR_MS;

// A transaction's lock, since PgBouncer may give each transaction another session.
const TAKE_LOCK = {
  text: `select pg_advisory_xact_lock(hashtextextended('waybill.migrate', 0))`,
  query_timeout: STATEMENT_TIMEOUT_MS,
};

/** Brings the schema up to this release, and returns the migrations that it ran. Any number may run at once. */
export async function migrate(db: Database, release: Release = readRelease()): Promise<string[]> {
  const { missingMigrations, needsFunctions } = await readSchemaState(db, release);
  const applied = missingMigrations.length > 0 ? await runMigrations(db, release) : [];
  if (needsFunctions) await db.transaction((tx) => installFunctions(tx, release));
  return applied;
}

async function runMigrations(db: Database, release: Release): Promise<string[]> {
  const { runner } = await import('node-pg-migrate');
  const client = await db.pool.connect();
  const patientQuery = (text: string, values?: unknown[]): Promise<QueryResult> =>
    client.query({ ...TAKE_LOCK, text }, values);
  try {
    // The runner's own BEGIN joins this transaction, and its COMMIT ends it. So the lock covers both its look at what
    // has run and the running.
    await client.query('begin');
    await queryable(client).query(TAKE_LOCK);
    const applied = await runner({
      dbClient: { query: patientQuery } as PoolClient,
      dir: release.migrationsFolder,
      ignorePattern: '.*(?<!\\.sql)',
      migrationsTable: MIGRATIONS_TABLE,
      direction: 'up',
      singleTransaction: true,
      noLock: true,
      checkOrder: false,
      log: () => undefined,
    });
    if (applied.length === 0) await client.query('commit');
    return applied.map(({ name }) => name);
  } finally {
    client.release();
  }
}

async function installFunctions(tx: Queryable, release: Release): Promise<void> {
  await tx.query(TAKE_LOCK);
  if (!(await readSchemaState(tx, release)).needsFunctions) return;
  // Lets a function call one whose file comes later.
  await tx.query('set local check_function_bodies = off');
  for (const { name, sql } of release.functions) {
    await tx.query(sql).catch((cause: Error) => {
      throw new Error(`Could not install ${name}.sql: ${cause.message}`, { cause });
    });
  }
  await tx.query('update schema_release set release = $1, functions_hash = $2', [
    release.version,
    hashOfSql(release.functions),
  ]);
}
