import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { until, WORKSPACE_ROOT } from '@waybill/testing';
import { launch, startWithCli } from './cli.fixture';

const blockOf = (page, language) =>
  new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(readFileSync(join(WORKSPACE_ROOT, 'docs', page), 'utf8'))[1];

let api, env, serverEnv, consumer;
const example = (name, settings) =>
  launch(process.execPath, [`examples/${name}.mjs`], { env: { ...env, ...settings } });

beforeAll(async () => {
  ({ api, env, serverEnv } = await startWithCli());
  consumer = example('consumer', { PORT: '0' });
  await consumer.prints('Listening');
});

it('publishes one event over AMQP and HTTP, which the consumer handles once though it comes twice', async () => {
  const { AMQP_URL, WAYBILL_AMQP_PREFIX } = serverEnv;
  expect(await example('publisher', { AMQP_URL, WAYBILL_AMQP_PREFIX }).ended).toMatchObject({ code: 0 });
  await consumer.prints('invoice inv_42');
  expect((await example('publisher').ended).stdout).toMatch(/^Already stored as evt_/);

  const [, id] = /Handled (\w+)/.exec(consumer.stdout.text);
  await until(async () => (await api.get(`/v1/messages/${id}`)).body.state === 'delivered');
  await api.post(`/v1/messages/${id}/replay`, { reason: 'Once more' });
  await consumer.prints(`Skipped ${id}`);
});

it("signs with the consumers' page's commands a request that the consumer accepts, under its secret only", async () => {
  const [, WEBHOOK_URL, id] = /at (\S+) as (\w+)/.exec(consumer.stdout.text);
  const curl = async (WEBHOOK_SECRET) =>
    (await launch('sh', ['-c', blockOf('consumers.md', 'sh')], { env: { WEBHOOK_URL, WEBHOOK_SECRET } }).ended).stdout;
  expect(await curl((await api.get(`/v1/endpoints/${id}/secret`)).body.secret)).toMatch(/^HTTP\/1.1 204/);
  expect(await curl('whsec_AAAAAAAAAAAAAAAAAAAAAAAA')).toMatch(/^HTTP\/1.1 401/);
});

it("runs the client's snippet in the manual", async () => {
  const { stdout } = await launch(process.execPath, ['--input-type=module'], { env, input: blockOf('cli.md', 'js') })
    .ended;
  expect(stdout).toBe('not_routed\n');
});

it("removes the consumer's endpoint at Ctrl-C", async () => {
  expect((await consumer.interrupt()).code).toBe(0);
  expect((await api.get('/v1/endpoints')).body.data).toEqual([]);
});
