import { execFile } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { findProgram, WORKSPACE_ROOT } from '@waybill/testing';

export const read = (path: string) => readFileSync(join(WORKSPACE_ROOT, path), 'utf8');

export const filesUnder = (folder: string) =>
  readdirSync(join(WORKSPACE_ROOT, folder), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name).slice(WORKSPACE_ROOT.length + 1));

export const captures = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map((match) => match[1]!);

/** Gives its output, and rejects with that when it fails. Only PATH is inherited. */
export async function run(program: string, ...args: string[]) {
  const file = program === 'node' ? process.execPath : findProgram(program);
  const options = { cwd: WORKSPACE_ROOT, env: { PATH: process.env.PATH } };
  const { stdout } = await promisify(execFile)(file, args, options).catch(({ stdout, stderr }) => {
    throw new Error(`${program} failed:\n${stdout}${stderr}`);
  });
  return stdout;
}
