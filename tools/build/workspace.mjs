import { statSync } from 'node:fs';
import { resolve } from 'node:path';

export const root = resolve(import.meta.dirname, '../..');

export function isOutdated(output, input) {
  const built = statSync(output, { throwIfNoEntry: false });
  return !built || built.mtimeMs < statSync(input).mtimeMs;
}
