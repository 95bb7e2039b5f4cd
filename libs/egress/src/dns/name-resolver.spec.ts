import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempFolder } from '@waybill/testing';
import { startDnsServer } from './dns-server.fixture';
import { NameResolver } from './name-resolver';

async function setup(answer, { hosts = '', resolvConf = '' } = {}) {
  const folder = await tempFolder();
  const files = { hosts: join(folder, 'hosts'), resolvConf: join(folder, 'resolv.conf') };
  writeFileSync(files.hosts, hosts);
  writeFileSync(files.resolvConf, resolvConf);
  const { address, asked } = await startDnsServer(answer);
  return { asked, resolver: new NameResolver({ servers: [address], files }) };
}

it('gives both families, IPv4 first, and asks once for many callers', async () => {
  const { resolver, asked } = await setup(() => ['::1', '127.0.0.2']);
  const answers = await Promise.all([resolver.resolve('a.test'), resolver.resolve('a.test')]);
  answers.push(await resolver.resolve('a.test'));
  expect(answers).toEqual(Array(3).fill(['127.0.0.2', '::1']));
  expect(asked).toEqual(['a.test']);
});

it('answers from the hosts file, and for localhost, without asking', async () => {
  const hosts = '# 127.0.0.9 billing\n::1 billing\n127.0.0.3\tBilling  billing.test # ours\n';
  const { resolver, asked } = await setup(() => undefined, { hosts });
  expect(await resolver.resolve('billing')).toEqual(['127.0.0.3', '::1']);
  expect(await resolver.resolve('billing.test.')).toEqual(['127.0.0.3']);
  expect(await resolver.resolve('localhost')).toEqual(['127.0.0.1', '::1']);
  expect(asked).toEqual([]);
});

it.each([
  { options: 'ndots:5', name: 'api.shop', want: ['api.shop.ns.svc.test', 'api.shop.svc.test', 'api.shop'] },
  { options: 'ndots:5', name: 'api.shop.', want: ['api.shop'] },
  { options: 'ndots:0', name: 'api', want: ['api', 'api.ns.svc.test', 'api.svc.test'] },
  { options: 'edns0', name: 'api', want: ['api.ns.svc.test', 'api.svc.test', 'api'] },
  { options: 'edns0', name: 'api.shop', want: ['api.shop', 'api.shop.ns.svc.test', 'api.shop.svc.test'] },
])('searches for $name under $options', async ({ options, name, want }) => {
  const resolvConf = `search ns.svc.test svc.test\noptions ${options}\n`;
  const { resolver, asked } = await setup((each) => (each === want.at(-1) ? ['127.0.0.4'] : undefined), { resolvConf });
  expect(await resolver.resolve(name)).toEqual(['127.0.0.4']);
  expect([...new Set(asked)]).toEqual(want);
});

it('answers for one name while many hang, and without an IPv6 answer that never comes', async () => {
  let slow = true;
  const { resolver } = await setup((name, family) =>
    slow && (name !== 'quick.test' || family === 'ipv6') ? 'hang' : ['127.0.0.5'],
  );
  const settled = jest.fn();
  const hanging = Array.from({ length: 20 }, (_, n) => resolver.resolve(`slow${n}.test`).then(settled, settled));
  expect(await resolver.resolve('quick.test')).toEqual(['127.0.0.5']);
  expect(settled).not.toHaveBeenCalled();
  slow = false;
  await Promise.all(hanging);
});

it('does not remember that a name was missing', async () => {
  const records = {};
  const { resolver } = await setup((name) => records[name]);
  await expect(resolver.resolve('new.test')).rejects.toMatchObject({ errorClass: 'dns', ownFault: false });
  records['new.test'] = ['127.0.0.6'];
  expect(await resolver.resolve('new.test')).toEqual(['127.0.0.6']);
});
