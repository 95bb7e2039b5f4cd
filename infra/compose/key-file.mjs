import { readFileSync, renameSync, writeFileSync } from 'node:fs';

export function readKey(file) {
  return readFileSync(file, 'utf8').trim();
}

/** Readable by any user: each image runs as a different one, and only its reader mounts the volume. */
export function writeKey(file, text) {
  writeFileSync(`${file}.new`, `${text}\n`, { mode: 0o644, flush: true });
  renameSync(`${file}.new`, file);
}
