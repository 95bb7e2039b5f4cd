// Imported before the other tools, which an older Node cannot load.
import { readFileSync } from 'node:fs';

const { engines } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const oldest = engines.node.replace('>=', '');

if (process.versions.node.localeCompare(oldest, 'en', { numeric: true }) < 0) {
  console.error(`Waybill needs Node ${oldest} or later, and this is ${process.versions.node}.`);
  process.exit(1);
}
