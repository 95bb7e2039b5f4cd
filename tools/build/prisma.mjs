import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { isOutdated, root } from './workspace.mjs';

const schemaFolder = `${root}/libs/ledger/prisma`;
const client = `${root}/libs/ledger/src/generated/client.ts`;

export function generatePrismaClient() {
  if (!readdirSync(schemaFolder).some((file) => isOutdated(client, `${schemaFolder}/${file}`))) return;
  execFileSync(process.execPath, [`${root}/node_modules/prisma/build/index.js`, 'generate', '--schema', schemaFolder], {
    stdio: ['ignore', 'ignore', 'inherit'],
    // `generate` never runs the schema engine, but downloads it unless this names a file that exists.
    env: { ...process.env, PRISMA_SCHEMA_ENGINE_BINARY: process.execPath, CHECKPOINT_DISABLE: '1' },
  });
}
