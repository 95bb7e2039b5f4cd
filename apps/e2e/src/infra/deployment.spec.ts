import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { SERVICE_NAMES } from '@waybill/domain';
import { CoreSettings, readSettings } from '@waybill/service';
import { tempFolder, WORKSPACE_ROOT } from '@waybill/testing';
import { parse } from 'yaml';
import { captures, filesUnder, read, run } from './infra.fixture';

const { shutdownDelayMs, shutdownTimeoutMs } = new CoreSettings();
/** After the drain, each of a few connections has up to 2 s to close. */
const leastGraceSeconds = (shutdownDelayMs + shutdownTimeoutMs) / 1000 + 15;

describe('settings', () => {
  const declared = ['apps', 'libs']
    .flatMap(filesUnder)
    .filter((file) => file.endsWith('.settings.ts'))
    .flatMap((file) => captures(read(file), /@Setting\(\s*'(\w+)'/g));
  const namedIn = (file: string) => captures(read(file), /\b((?:WAYBILL|OTEL|DATABASE|AMQP|SMTP)_[A-Z_]+)\b/g);

  it.each(['docker-compose.yml', 'infra/Dockerfile', 'infra/compose/', 'infra/helm/', 'infra/systemd/'])(
    '%s names only those that exist',
    (path) => {
      const named = (path.endsWith('/') ? filesUnder(path) : [path]).flatMap(namedIn);
      expect(named).not.toEqual([]);
      expect(named.filter((name) => !declared.includes(name))).toEqual([]);
    },
  );
});

describe('the compose file', () => {
  type Service = { command?: string[]; ports?: string[]; volumes: string[]; stop_grace_period?: string };
  const services: Record<string, Service> = parse(read('docker-compose.yml'), { merge: true }).services;

  it('is accepted by docker-compose', async () => {
    const output = await run('docker-compose', '--profile=monitoring', 'config', '--services');
    expect(output.split('\n')).toEqual(
      expect.arrayContaining([...SERVICE_NAMES, 'postgres', 'rabbitmq', 'status-page', 'prometheus', 'grafana']),
    );
  });

  it.each(SERVICE_NAMES)('runs %s by itself, with time to stop', (name) => {
    expect(services[name]?.command).toEqual([name]);
    expect(parseInt(services[name]!.stop_grace_period!)).toBeGreaterThanOrEqual(leastGraceSeconds);
  });

  it('opens ports on loopback only', () => {
    const ports = Object.values(services).flatMap(({ ports = [] }) => ports);
    expect(new Set(ports.map((port) => port.split(':')[0]))).toEqual(new Set(['127.0.0.1']));
  });

  it('mounts only files that exist', () => {
    const paths = Object.values(services).flatMap(({ volumes }) => captures(volumes.join('\n'), /^(\.[^:]+)/gm));
    expect(paths).not.toEqual([]);
    expect(paths.filter((path) => !existsSync(join(WORKSPACE_ROOT, path)))).toEqual([]);
  });

  it('generates keys that Waybill takes, once for each installation', async () => {
    const [one, other] = [tempFolder(), tempFolder()];
    const generate = async (folder: string) => {
      for (const reader of captures(services.keys!.volumes.join(), /:\/keys\/(\w+)/g)) {
        mkdirSync(join(folder, reader), { recursive: true });
      }
      const output = await run('node', 'infra/compose/generate-keys.mjs', folder);
      const file = (name: string) => readFileSync(join(folder, name), 'utf8').trim();
      const env = parseEnv(readFileSync(join(folder, 'waybill/waybill.env'), 'utf8')) as Record<string, string>;
      return { output, file, env };
    };

    const { output, file, env } = await generate(one);
    const { operatorKey, encryptionKeys, databaseUrl, amqpUrl } = readSettings(CoreSettings, env);
    expect(operatorKey).toBe(file('waybill/operator.key'));
    expect(encryptionKeys).toEqual([Buffer.from(file('waybill/encryption.key'), 'base64')]);
    expect(new URL(databaseUrl!).password).toBe(file('postgres/password'));
    expect(file('rabbitmq/rabbitmq.conf')).toContain(`default_pass = ${new URL(amqpUrl!).password}`);
    expect(output).not.toContain(operatorKey);

    expect((await generate(one)).env).toEqual(env);
    const others = Object.values((await generate(other)).env);
    expect(Object.values(env).filter((value) => others.includes(value))).toEqual([]);
  });
});

it('has a chart of this version, with every service and its default time to stop', () => {
  const values = parse(read('infra/helm/waybill/values.yaml'));
  expect(parse(read('infra/helm/waybill/Chart.yaml')).appVersion).toBe(JSON.parse(read('package.json')).version);
  expect(new Set(Object.keys(values.services))).toEqual(new Set(SERVICE_NAMES));
  expect(values.shutdown.timeoutSeconds * 1000).toBe(shutdownTimeoutMs);
});

it('has a systemd unit that leaves time to stop', () => {
  const [seconds] = captures(read('infra/systemd/waybill.service'), /^TimeoutStopSec=(\d+)s$/gm);
  expect(Number(seconds)).toBeGreaterThanOrEqual(leastGraceSeconds);
});
