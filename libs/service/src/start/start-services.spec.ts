import { randomBytes } from 'node:crypto';
import { api, connectDatabase, LogCapture, ManualClock, onCleanUp, startProxy, testEnv, until } from '@waybill/testing';
import { Keyring, Lifecycle, Readiness, startServices } from '..';
import { SampleController, SampleSettings, startSample } from './sample-service.fixture';

let env;
beforeAll(async () => (env = await testEnv({ AMQP_URL: undefined })));

it('knows its real address, its settings and its heartbeats, which it forgets when it stops', async () => {
  const service = await startSample(
    { ...env, SAMPLE_SIZE: '3' },
    { services: ['receiver', 'delivery-worker', 'monitor'] },
  );
  const db = await connectDatabase(env.DATABASE_URL);
  const heartbeats = () => db.query('select service, seen_at > started_at as renewed from heartbeats order by 1');
  expect(service.settings.receiverUrl).toBe(`http://127.0.0.1:${service.app.getHttpServer().address().port}`);
  expect(service.app.get(SampleSettings).size).toBe(3);

  await service.app.get(Lifecycle).runNow('heartbeat:receiver');
  expect(await heartbeats()).toMatchObject([{ service: 'monitor' }, { service: 'receiver', renewed: true }]);
  await Promise.all([service.stop(), service.stop()]);
  expect(await heartbeats()).toEqual([]);
});

it('says what to change when its port is taken or its database does not exist', async () => {
  const { settings, stop } = await startSample(env);
  await expect(startSample({ ...env, WAYBILL_PORT: String(settings.port) })).rejects.toThrow(/in use.*WAYBILL_PORT/);
  await expect(startSample({ ...env, DATABASE_URL: new URL('/absent', env.DATABASE_URL).href })).rejects.toThrow(
    /DATABASE_URL.*does not exist/,
  );
  await stop();
});

it('follows a rotation of the encryption key, and refuses a list that lacks one in use', async () => {
  const own = await testEnv({ AMQP_URL: undefined });
  const [oldKey, newKey] = [own.WAYBILL_ENCRYPTION_KEY, randomBytes(32).toString('base64')];
  const clock = new ManualClock();
  const startWith = (...keys) => startSample({ ...own, WAYBILL_ENCRYPTION_KEY: keys.join(',') }, { clock });

  const sealed = (await startWith(oldKey)).app.get(Keyring).sealJson('kept');
  await expect(startWith(newKey)).rejects.toThrow('WAYBILL_ENCRYPTION_KEY lacks a key that is in use');
  await startWith(oldKey);
  const { app, db } = await startWith(newKey, oldKey);
  expect(app.get(Keyring).openJson(sealed)).toBe('kept');
  await expect(startWith(oldKey)).rejects.toThrow('lacks a key');

  clock.advance(60_000);
  await app.get(Lifecycle).runNow('primary-key');
  const current = await db.query('select id from encryption_keys where last_primary_at = $1', [new Date(clock.now())]);
  expect(current).toEqual([{ id: app.get(Keyring).primaryKeyId }]);
});

it('starts and is ready without the broker, and reports it', async () => {
  const proxy = await startProxy((await testEnv()).AMQP_URL);
  await proxy.refuse();
  const { operator, stop } = await startSample({ ...env, AMQP_URL: proxy.url });
  expect((await operator.get('/readyz')).body).toEqual({ status: 'ready', checks: { database: 'up', broker: 'down' } });
  await stop();
});

it('waits for a database that is down at the start, but not for ever', async () => {
  const proxy = await startProxy(env.DATABASE_URL);
  await proxy.refuse();
  const proxied = { ...env, DATABASE_URL: proxy.url };
  await expect(startSample({ ...proxied, WAYBILL_DATABASE_WAIT: '0s' })).rejects.toThrow('cannot be reached');

  const logs = new LogCapture();
  const starting = startServices({ modules: {}, env: proxied, logStream: logs });
  await until(() => logs.text.includes('Waiting for the database'));
  await proxy.restore();
  const { url, stop } = await starting;
  onCleanUp(stop);
  expect((await api(url).get('/readyz')).status).toBe(200);
});

it('answers 503 while the database is down, still serves metrics, and recovers', async () => {
  const proxy = await startProxy(env.DATABASE_URL);
  const { url, operator } = await startSample({ ...env, DATABASE_URL: proxy.url });
  await proxy.refuse();
  for (const response of [
    await operator.get('/pg'),
    await operator.get('/prisma'),
    await api(url, 'a-key').get('/me'),
  ]) {
    expect([response.status, response.body.code]).toEqual([503, 'database_unavailable']);
    expect(response.headers.get('retry-after')).toBe('5');
  }
  expect((await operator.get('/readyz')).body).toMatchObject({ status: 503, checks: { database: 'down' } });
  expect((await operator.get('/healthz')).status).toBe(200);
  const metrics = await operator.get('/metrics');
  expect(metrics.headers.get('content-type')).toBe('text/plain; version=0.0.4; charset=utf-8');
  expect(metrics.text).toContain('waybill_process_resident_memory_bytes');

  await proxy.restore();
  await until(async () => (await operator.get('/readyz')).status === 200);
});

it('fails readiness, finishes the request in flight, and only then drains, with the database still open', async () => {
  const { app, db, operator, logs, stop } = await startSample(env);
  const { waiting } = app.get(SampleController);
  const steps = [];
  app.get(Lifecycle).onDrain(async () => steps.push(...(await db.query(`select 'drained' as step`))));
  const inFlight = operator.get('/slow');
  await until(() => waiting.length);

  const stopped = stop();
  expect(await app.get(Readiness).report()).toMatchObject({ status: 'stopping' });
  await until(() => !app.getHttpServer().listening);
  steps.push({ step: 'answered' });
  waiting[0]('done');
  const response = await inFlight;
  await stopped;
  expect([response.text, response.headers.get('connection')]).toEqual(['done', 'close']);
  expect(steps).toEqual([{ step: 'answered' }, { step: 'drained' }]);
  expect(logs.entries.filter(({ level }) => level !== 'info')).toEqual([]);
  await expect(db.query('select 1')).rejects.toThrow();
});

it('stops in spite of a request and a hook that never end', async () => {
  const { app, operator, logs, stop } = await startSample({ ...env, WAYBILL_SHUTDOWN_TIMEOUT: '100ms' });
  app.get(Lifecycle).onDrain(() => new Promise(() => {}));
  const cutOff = expect(operator.get('/slow')).rejects.toThrow();
  await until(() => app.get(SampleController).waiting.length);
  await Promise.all([stop(), cutOff]);
  expect(logs.entries).toContainEqual(expect.objectContaining({ level: 'warn', step: 'drain' }));
});
