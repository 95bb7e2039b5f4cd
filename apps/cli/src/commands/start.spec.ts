import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import {
  api,
  connectDatabase,
  launchWaybill,
  LogCapture,
  onCleanUp,
  runWaybill,
  spawnWaybill,
  startProxy,
  tempFolder,
  testDatabaseUrl,
  testEnv,
  until,
  WORKSPACE_ROOT,
} from '@waybill/testing';

it('runs on the embedded default, says how to try it, and stops cleanly', async () => {
  const [folder, stdout, stderr] = [tempFolder(), new LogCapture(), new LogCapture()];
  const bin = join(WORKSPACE_ROOT, 'bin/waybill.js');
  const child = spawn(process.execPath, [bin, 'start'], { cwd: folder, env: { WAYBILL_PORT: '0' } });
  onCleanUp(() => child.kill('SIGKILL'));
  child.stdout.pipe(stdout);
  child.stderr.pipe(stderr);
  await until(() => stderr.text.includes('npx waybill send') || child.exitCode !== null, { timeoutMs: 55_000 });

  expect(stderr.text).toMatch(/for trying Waybill and for development/);
  const [, url] = /WAYBILL_URL=(\S+) npx waybill listen/.exec(stderr.text);
  const key = readFileSync(/Operator key +(.+)/.exec(stderr.text)[1], 'utf8').trim();
  expect((await api(url, key).get('/v1/accounts/demo')).body).toMatchObject({ id: 'demo', internal: true });

  child.kill('SIGINT');
  expect(await once(child, 'close')).toEqual([0, null]);
  const lines = stdout.text.trimEnd().split('\n');
  expect(lines.map((line) => JSON.parse(line).msg).at(-1)).toBe('Waybill has stopped');
  expect(stdout.text + stderr.text).not.toContain(key);
});

it('runs one service alone, makes no demo account there, and exits with 0 at SIGTERM', async () => {
  const env = await testEnv();
  const receiver = await spawnWaybill(['receiver'], env);
  const db = await connectDatabase(env.DATABASE_URL);
  expect((await receiver.api.get('/v1/accounts')).status).toBe(404);
  expect(await db.query('select service from heartbeats')).toEqual([{ service: 'receiver' }]);
  expect(await receiver.stop('SIGTERM')).toEqual({ code: 0, signal: null });
  expect(await db.query('select id from heartbeats union select id from accounts')).toEqual([]);
});

it('logs while it waits for the database, and exits with 0 at a signal even then', async () => {
  const env = await testEnv();
  const proxy = await startProxy(env.DATABASE_URL);
  await proxy.refuse();
  const waiting = launchWaybill(['start', 'receiver'], { ...env, DATABASE_URL: proxy.url });
  await until(() => waiting.logs.text.includes('Waiting for the database'));
  expect(await waiting.stop('SIGTERM')).toEqual({ code: 0, signal: null });
});

it.each([
  [['start', 'sender'], {}, /Allowed choices are receiver, delivery-worker, monitor, status-api/],
  [['start', 'receiver'], {}, /^A process that runs only some of the services needs DATABASE_URL and AMQP_URL.*\n$/],
  [['start'], { WAYBILL_PORT: 'http' }, /^WAYBILL_PORT must be a whole number from 0 to 65535\.\n$/],
])('refuses %j with %j', async (args, env, message) => {
  const result = await runWaybill(args, { WAYBILL_DATA_DIR: tempFolder(), ...env });
  expect(result).toMatchObject({ code: 1, output: expect.stringMatching(message) });
});

it('migrates an empty database without any key, and exits', async () => {
  const url = await testDatabaseUrl({ migrated: false });
  expect(await runWaybill(['migrate'], { DATABASE_URL: url })).toMatchObject({ code: 0 });
  expect(await (await connectDatabase(url)).query('select id from accounts')).toEqual([]);
});
