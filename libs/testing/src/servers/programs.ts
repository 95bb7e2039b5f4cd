import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

export interface SystemUser {
  uid?: number;
  gid?: number;
}

/** Looks in the given folders first, and then on the PATH. */
export function findProgram(name: string, folders: string[] = []): string {
  const found = [...folders, ...(process.env.PATH ?? '').split(delimiter), '/usr/sbin']
    .map((folder) => join(folder, name))
    .find((file) => existsSync(file));
  if (!found) throw new Error(`${name} is not installed. "npm test" installs it, or says how to.`);
  return found;
}

/** Debian keeps PostgreSQL's programs off the PATH, in one folder for each version. */
export function findPostgresProgram(name: string): string {
  const base = '/usr/lib/postgresql';
  const versions = existsSync(base) ? readdirSync(base).sort((a, b) => Number(b) - Number(a)) : [];
  return findProgram(
    name,
    versions.map((version) => join(base, version, 'bin')),
  );
}

/** PostgreSQL and PgBouncer refuse to run as root. */
export function unprivilegedUser(): SystemUser {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: id('-u'), gid: id('-g') };
}

export function createServerFolder(name: string, { uid, gid }: SystemUser = {}): string {
  const folder = mkdtempSync(join(tmpdir(), `waybill-${name}-`));
  if (uid !== undefined && gid !== undefined) chownSync(folder, uid, gid);
  return folder;
}
