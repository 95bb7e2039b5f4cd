import type { Queryable } from './database';
import { hashOfSql, isLaterVersion, readRelease, type Release } from './release';

export const MIGRATIONS_TABLE = 'schema_migrations';

/** How the database stands to one release. */
export interface SchemaState {
  missingMigrations: string[];
  /** False where a later release has installed its own, which serve the release before it too. */
  needsFunctions: boolean;
  oldestUsableRelease: string;
}

export class SchemaUnusableError extends Error {
  override readonly name = 'SchemaUnusableError';
  readonly code = 'schema_unusable';
}

interface Installed {
  release: string;
  functionsHash: string | null;
  oldestUsableRelease: string;
  migrations: string[];
}

const NOTHING: Installed = { release: '0.0.0', functionsHash: null, oldestUsableRelease: '0.0.0', migrations: [] };

export async function readSchemaState(db: Queryable, release: Release): Promise<SchemaState> {
  const installed = await readInstalled(db);
  const known = release.migrations.map(({ name }) => name);
  const isAhead =
    isLaterVersion(installed.release, release.version) || installed.migrations.some((name) => !known.includes(name));
  const isCurrent = installed.release === release.version && installed.functionsHash === hashOfSql(release.functions);
  return {
    missingMigrations: known.filter((name) => !installed.migrations.includes(name)),
    needsFunctions: !isAhead && !isCurrent,
    oldestUsableRelease: installed.oldestUsableRelease,
  };
}

/** Refuses a schema that is behind this release, or so far ahead that something it uses has been removed. */
export async function assertSchemaUsable(db: Queryable, release: Release = readRelease()): Promise<void> {
  const { missingMigrations, needsFunctions, oldestUsableRelease } = await readSchemaState(db, release);
  if (isLaterVersion(oldestUsableRelease, release.version)) {
    throw new SchemaUnusableError(
      `The database needs Waybill ${oldestUsableRelease} or later, and this is ${release.version}. Upgrade Waybill.`,
    );
  }
  if (missingMigrations.length > 0 || needsFunctions) {
    const missing = missingMigrations.join(', ') || 'the SQL functions';
    throw new SchemaUnusableError(
      `The database lacks ${missing} of Waybill ${release.version}. Run "waybill migrate".`,
    );
  }
}

async function readInstalled(db: Queryable): Promise<Installed> {
  const tables = await db.query(`select from pg_tables where schemaname = 'public' and tablename = 'schema_release'`);
  if (tables.length === 0) return NOTHING;
  const [installed = NOTHING] = await db.query<Installed>(
    `select release, functions_hash as "functionsHash", oldest_usable_release as "oldestUsableRelease",
            array(select name::text from ${MIGRATIONS_TABLE}) as migrations
     from schema_release`,
  );
  return installed;
}
