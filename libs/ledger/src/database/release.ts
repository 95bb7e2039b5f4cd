import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export interface SqlFile {
  name: string;
  sql: string;
}

/** What one release of Waybill brings to the database. */
export interface Release {
  version: string;
  migrationsFolder: string;
  migrations: SqlFile[];
  functions: SqlFile[];
}

/** Reads the `migrations` and `sql` folders: by default, those of the running release. */
export function readRelease(folder = dirname(__dirname), version = packageVersion(__dirname)): Release {
  const migrationsFolder = join(folder, 'migrations');
  return {
    version,
    migrationsFolder,
    migrations: readSqlFiles(migrationsFolder),
    functions: readSqlFiles(join(folder, 'sql')),
  };
}

export function hashOfSql(files: SqlFile[]): string {
  return createHash('sha256').update(JSON.stringify(files)).digest('hex');
}

export function isLaterVersion(version: string, than: string): boolean {
  // 1.0.0 comes after 1.0.0-rc.1.
  const sortable = (text: string): string => (text.includes('-') ? text : `${text}-zzz`);
  return sortable(version).localeCompare(sortable(than), 'en', { numeric: true }) > 0;
}

function readSqlFiles(folder: string): SqlFile[] {
  return readdirSync(folder)
    .filter((file) => file.endsWith('.sql'))
    .sort()
    .map((file) => ({ name: basename(file, '.sql'), sql: readFileSync(join(folder, file), 'utf8') }));
}

// The compiled files lie one folder deeper than their sources.
function packageVersion(folder: string): string {
  const file = join(folder, 'package.json');
  if (!existsSync(file) && folder !== dirname(folder)) return packageVersion(dirname(folder));
  return (JSON.parse(readFileSync(file, 'utf8')) as { version: string }).version;
}
