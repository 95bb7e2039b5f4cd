import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Api, api } from './api';
import { onCleanUp } from './cleanup';
import { freePort, LOOPBACK } from './loopback';
import { type Exit, ManagedProcess } from './managed-process';
import type { Env } from './test-env';

export const WORKSPACE_ROOT = findRoot(__dirname);
const BIN = join(WORKSPACE_ROOT, 'bin/waybill.js');

/** `waybill start` in a process of its own, from the last build. It keeps its port across restarts. */
export class WaybillProcess extends ManagedProcess {
  readonly url: string;
  /** Calls it with the operator's key. */
  readonly api: Api;

  constructor(services: readonly string[], env: Env, port: number) {
    super(process.execPath, [BIN, 'start', ...services], { env: childEnv({ ...env, WAYBILL_PORT: String(port) }) });
    this.url = `http://${LOOPBACK}:${port}`;
    this.api = api(this.url, env.WAYBILL_OPERATOR_KEY);
  }

  start(): Promise<void> {
    return this.launchUntil(async () => (await this.api.get('/readyz')).status === 200);
  }

  /** Ends it, if it still runs, and starts it again. */
  async restart(signal: NodeJS.Signals = 'SIGKILL'): Promise<void> {
    await this.stop(signal);
    await this.start();
  }
}

/** Starts these services, or all four for an empty list, and waits for `/readyz`. */
export async function spawnWaybill(services: readonly string[], env: Env): Promise<WaybillProcess> {
  const waybill = new WaybillProcess(services, env, Number(env.WAYBILL_PORT) || (await freePort()));
  onCleanUp(() => waybill.kill());
  await waybill.start();
  return waybill;
}

/** Launches any `waybill` command, without waiting for it. */
export function launchWaybill(args: string[], env: Env = {}): ManagedProcess {
  const command = new ManagedProcess(process.execPath, [BIN, ...args], { env: childEnv(env) });
  onCleanUp(() => command.kill());
  command.launch();
  return command;
}

/** Runs a `waybill` command to its end. */
export async function runWaybill(args: string[], env: Env = {}): Promise<Exit & { output: string }> {
  const command = launchWaybill(args, env);
  return { ...(await command.exited), output: command.logs.text };
}

// Nothing else is inherited, so that a developer's own DATABASE_URL never reaches a test.
function childEnv(env: Env): Env {
  return { PATH: process.env.PATH, TMPDIR: process.env.TMPDIR, ...env };
}

// The compiled files lie one folder deeper than their sources.
function findRoot(folder: string): string {
  return existsSync(join(folder, 'package.json')) || folder === dirname(folder) ? folder : findRoot(dirname(folder));
}
