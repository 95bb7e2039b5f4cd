import { existsSync, readFileSync } from 'node:fs';
import { root } from '../build/workspace.mjs';
import { fail, succeeds } from './run.mjs';

const FLAGS = [
  // The compiler is a development dependency, which NODE_ENV=production would leave out.
  '--include=dev',
  // No dependency needs its install script, and Prisma's downloads an engine that is never run.
  '--ignore-scripts',
  // The one warning is that a part of `prisma dev`, which is never run either, asks for Node 22.
  '--loglevel=error',
  '--no-audit',
  '--no-update-notifier',
];

export function installDependencies() {
  if (isInstalled()) return;
  console.error('Installing dependencies with npm ci…');
  if (!succeeds('npm', ['ci', ...FLAGS])) fail('npm ci failed. Its own messages are above.');
}

// npm writes this file last, so an interrupted install has none. Contents decide, since git does not keep file times.
function isInstalled() {
  const receipt = `${root}/node_modules/.package-lock.json`;
  if (!existsSync(receipt)) return false;
  const installed = packagesIn(receipt);
  return Object.entries(packagesIn(`${root}/package-lock.json`)).every(
    ([path, { version, optional }]) =>
      path === '' || (installed[path] ? installed[path].version === version : optional),
  );
}

function packagesIn(lockFile) {
  return JSON.parse(readFileSync(lockFile, 'utf8')).packages;
}
