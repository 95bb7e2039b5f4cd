// Writes the typed client's types from the OpenAPI document of the built status API.
// With --check URL, only compares them with the document of the Waybill that runs there.
import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import openapiTypescript, { astToString } from 'openapi-typescript';
import { format, resolveConfig } from 'prettier';

const FILE = join(import.meta.dirname, '../libs/client/src/schema.ts');
const HEADER = '// Generated from the OpenAPI document by `npm run client`. Do not edit.\n\n';

async function typesAt(url) {
  const document = await (await fetch(`${url}/openapi.json`)).json();
  // A request may leave out a field that has a default.
  const types = astToString(await openapiTypescript(document, { defaultNonNullable: false }));
  return format(HEADER + types, { ...(await resolveConfig(FILE)), filepath: FILE });
}

async function typesOfBuild() {
  const require = createRequire(import.meta.url);
  const { startServices } = require('../dist/libs/service/src/index.js');
  const { StatusApiModule } = require('../dist/apps/status-api/src/index.js');
  const dataDir = await mkdtemp(join(tmpdir(), 'waybill-client-'));
  const env = { WAYBILL_DATA_DIR: dataDir, WAYBILL_PORT: '0', WAYBILL_LOG_LEVEL: 'error' };
  const waybill = await startServices({ modules: { 'status-api': StatusApiModule }, env });
  try {
    return await typesAt(waybill.url);
  } finally {
    await waybill.stop();
    await rm(dataDir, { recursive: true });
  }
}

const { check } = parseArgs({ options: { check: { type: 'string' } } }).values;
if (check === undefined) {
  await writeFile(FILE, await typesOfBuild());
} else if ((await typesAt(check)) !== (await readFile(FILE, 'utf8'))) {
  console.error('libs/client/src/schema.ts is out of date. Run `npm run client`, and commit it.');
  process.exitCode = 1;
}
