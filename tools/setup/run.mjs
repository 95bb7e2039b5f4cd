import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { root } from '../build/workspace.mjs';

/** Runs a step of the set-up, and tells whether it worked. Its output goes to stderr, since stdout is the program's. */
export function succeeds(command, args) {
  return spawnSync(command, args, { cwd: root, stdio: ['ignore', 2, 2] }).status === 0;
}

export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Hands over to another Node program: it gets this process's signals, and decides its exit code. */
export async function handOver(args) {
  const child = spawn(process.execPath, args, { cwd: root, stdio: 'inherit' });
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal));
  const [code, signal] = await once(child, 'exit');
  process.exit(code ?? 128 + constants.signals[signal]);
}
