import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';
import { isOutdated, root } from './workspace.mjs';

const app = join(root, 'apps/console');
const output = join(root, 'dist/apps/console');
// Written last, so that a build which was cut short is done again.
const stamp = join(output, '.built');

/** Bundles the console and the portal, unless nothing that goes into them has changed. */
export async function buildConsole() {
  const inputs = [app, join(root, 'libs/client/src')]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name)))
    .filter((file) => !file.includes('node_modules', root.length) && !file.endsWith('.spec.ts'));
  if (![...inputs, join(root, 'package-lock.json')].some((file) => isOutdated(stamp, file))) return;

  // Vite would otherwise follow the caller's NODE_ENV, and bundle React's far larger development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  // The old files go only afterwards, since a Waybill that is running serves them meanwhile.
  const bundle = await build({
    root: app,
    logLevel: 'warn',
    configLoader: 'native',
    build: { outDir: output, emptyOutDir: false },
  });
  const files = bundle.output.map(({ fileName }) => join(output, fileName));
  files.filter((file) => /\.(js|css|svg)$/.test(file)).forEach(compress);
  for (const name of readdirSync(join(output, 'assets'))) {
    const file = join(output, 'assets', name);
    if (!files.includes(file.replace(/\.(gz|br)$/, ''))) rmSync(file, { force: true });
  }
  writeFileSync(stamp, '');
}

function compress(file) {
  const content = readFileSync(file);
  writeFileSync(`${file}.gz`, gzipSync(content, { level: 9 }));
  writeFileSync(`${file}.br`, brotliCompressSync(content, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }));
}
