import { readFileSync } from 'node:fs';
import {
  api,
  connectDatabase,
  launchWaybill,
  runWaybill,
  spawnWaybill,
  startProxy,
  tempFolder,
  testDatabaseUrl,
  testEnv,
  until,
} from '@waybill/testing';
import { launch, launchCli } from '../cli.fixture';

it('runs on the embedded default, offers lines that end in a verified delivery, and stops cleanly', async () => {
  const cwd = tempFolder();
  const waybill = launchCli(['start'], { cwd, env: { WAYBILL_PORT: '0' } });
  await waybill.prints('send --wait');
  const banner = waybill.stderr.text;
  expect(banner).toMatch(/for trying Waybill and for development/);

  const pasted = await launch('sh', ['-c', banner.split('in this folder:')[1]], { cwd }).ended;
  expect(pasted).toMatchObject({ code: 0, stdout: expect.stringMatching(/verified +demo\.hello/) });
  expect(pasted.stdout).toMatch(/^delivered/m);

  const [, url] = /running at (\S+)/.exec(banner);
  const key = readFileSync(/Operator key +(.+)/.exec(banner)[1], 'utf8').trim();
  expect((await api(url, key).get('/v1/endpoints')).body.data).toEqual([]);

  const { code, stdout, stderr } = await waybill.interrupt();
  expect(code).toBe(0);
  expect(JSON.parse(stdout.trimEnd().split('\n').at(-1)).msg).toBe('Waybill has stopped');
  expect(stdout + stderr).not.toContain(key);
}, 120_000);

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
