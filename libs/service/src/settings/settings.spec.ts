import { randomBytes } from 'node:crypto';
import fc from 'fast-check';
import { CoreSettings } from './core.settings';
import { asDuration, formatDuration } from './kinds';
import { checkSettings, describeSettings, readSettings, Setting } from './setting';

const read = (env) => readSettings(CoreSettings, env);

it.each([
  ['500ms', 500],
  ['1.5s', 1500],
  ['15m', 900_000],
  ['2h', 7_200_000],
  ['7d', 604_800_000],
  ...['15', '0s', '-1s', '1e3s', '1w', 'd', '999999999999d'].map((text) => [text, undefined]),
])('reads the duration %s as %s', (text, want) => expect(asDuration().parse(text)).toBe(want));

it('reads back any duration that it writes', () => {
  const kind = asDuration({ minMs: 0 });
  fc.assert(
    fc.property(fc.nat(), (durationMs) => kind.parse(formatDuration(durationMs)) === durationMs),
    { seed: 1 },
  );
});

it('takes an empty variable as unset', () => {
  const settings = read({ WAYBILL_PORT: '', DATABASE_URL: ' ' });
  expect([settings.port, settings.databaseUrl, settings.maxPayloadBytes]).toEqual([8080, undefined, 26_214_400]);
});

it.each([
  ['WAYBILL_PORT', '80a80'],
  ['WAYBILL_PORT', '65536'],
  ['DATABASE_URL', 'mysql://user:hunter2@db/waybill'],
  ['AMQP_URL', 'rabbit:5672'],
  ['WAYBILL_OPERATOR_KEY', 'hunter2'],
  ['WAYBILL_OPERATOR_KEY', `${'k'.repeat(32)}\nk`],
  ['WAYBILL_ENCRYPTION_KEY', randomBytes(31).toString('base64')],
  ['WAYBILL_ENCRYPTION_KEY', `${randomBytes(32).toString('base64')},hunter2`],
  ['WAYBILL_PUBLIC_URL', 'https://user:hunter2@waybill.example'],
  ['WAYBILL_ALLOWED_NETWORKS', '10/8'],
  ['WAYBILL_ALLOWED_NETWORKS', '10.0.0.0/33'],
  ['WAYBILL_PAYLOAD_RETENTION', 'a week'],
  ['WAYBILL_LOG_LEVEL', 'loud'],
])('refuses a bad %s by name, without its value (%#)', (name, value) => {
  expect(() => read({ [name]: value })).toThrow(new RegExp(`^${name} must be `));
  expect(() => read({ [name]: value })).not.toThrow(value);
});

it('takes the URL of a database on a Unix socket', () => {
  const url = 'postgres://waybill@/waybill?host=/run/postgresql';
  expect(read({ DATABASE_URL: url }).databaseUrl).toBe(url);
});

it.each([
  [{}, 'http://127.0.0.1:8080', 'http://127.0.0.1:8080'],
  [{ WAYBILL_HOST: '::', WAYBILL_PORT: '81' }, 'http://[::1]:81', 'http://[::1]:81'],
  [{ WAYBILL_PUBLIC_URL: 'https://a.example/w/' }, 'https://a.example/w', 'https://a.example/w'],
  [{ WAYBILL_RECEIVER_URL: 'https://in.example' }, 'http://127.0.0.1:8080', 'https://in.example'],
])('derives its URLs from %j', (env, publicUrl, receiverUrl) => {
  expect([read(env).publicUrl, read(env).receiverUrl]).toEqual([publicUrl, receiverUrl]);
});

describe("a feature's settings", () => {
  class FeatureSettings {
    @Setting('FEATURE_WINDOW', 'How long.', asDuration())
    readonly windowMs: number = 900_000;
  }

  it('are checked with all the others at once', () => {
    expect(() => checkSettings({ FEATURE_WINDOW: 'x', WAYBILL_PORT: 'x' })).toThrow(/WAYBILL_PORT.*\nFEATURE_WINDOW/);
  });

  it('describe themselves, with the default as a user would write it', () => {
    expect(describeSettings(FeatureSettings)).toEqual([
      { name: 'FEATURE_WINDOW', description: 'How long.', expected: expect.stringMatching('duration'), default: '15m' },
    ]);
  });
});
