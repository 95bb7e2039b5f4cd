import fc from 'fast-check';
import { judgeAddress, parseNetworks } from './address-rules';

const EVERYTHING = parseNetworks(['0.0.0.0/0', '::/0']);

function verdicts(address) {
  return [
    judgeAddress(address, 'public', []),
    judgeAddress(address, 'private', []),
    judgeAddress(address, 'public', EVERYTHING),
  ];
}

it.each([
  '93.184.216.34',
  '172.32.0.1',
  '100.128.0.1',
  '2606:2800:220:1::1',
  '::ffff:93.184.216.34',
  '64:ff9b::5db8:d822',
  '2002:5db8:d822::1',
])('lets everyone reach %s', (address) => expect(verdicts(address)).toEqual(['allowed', 'allowed', 'allowed']));

it.each([
  '127.0.0.1',
  '127.255.0.9',
  '10.0.0.1',
  '172.16.0.1',
  '192.168.1.1',
  '100.64.0.1',
  '198.18.0.1',
  '240.0.0.1',
  '::1',
  'fd12::1',
  'fec0::1',
  '2001:db8::1',
  '4000::1',
  '::ffff:127.0.0.1',
  '::ffff:a00:1',
  '64:ff9b::a00:1',
  '2002:c0a8:101::1',
])('keeps %s for those allowed it', (address) => expect(verdicts(address)).toEqual(['private', 'allowed', 'allowed']));

it.each([
  '169.254.169.254',
  '169.254.170.2',
  '100.100.100.200',
  '168.63.129.16',
  '192.0.0.192',
  '0.0.0.0',
  '0.1.2.3',
  '224.0.0.1',
  '255.255.255.255',
  '::',
  'fe80::1',
  'fe80::1%eth0',
  'ff02::1',
  'fd00:ec2::254',
  '::ffff:169.254.169.254',
  '::ffff:0:a9fe:a9fe',
  '::a9fe:a9fe',
  '64:ff9b::a9fe:a9fe',
  '64:ff9b:1::a9fe:a9fe',
  '2002:a9fe:a9fe::1',
  '2001:0:1:2:3:4:5601:5601',
])('lets nobody reach %s', (address) => expect(verdicts(address)).toEqual(['forbidden', 'forbidden', 'forbidden']));

it('opens only the networks listed', () => {
  const networks = parseNetworks(['10.1.0.0/16', 'fd12::/32']);
  const addresses = ['10.1.2.3', '::ffff:10.1.2.3', 'fd12::1', '10.2.0.1', 'fd13::1'];
  expect(addresses.filter((each) => judgeAddress(each, 'public', networks) === 'allowed')).toEqual(
    addresses.slice(0, 3),
  );
});

it('judges an IPv4 address the same however it is wrapped', () => {
  fc.assert(
    fc.property(fc.ipV4(), (address) => {
      expect(verdicts(`::ffff:${address}`)).toEqual(verdicts(address));
      expect(verdicts(`64:ff9b::${address}`)).toEqual(verdicts(address));
    }),
    { seed: 1 },
  );
});
