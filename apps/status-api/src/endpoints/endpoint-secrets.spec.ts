import type { EndpointSecrets } from '@waybill/domain';
import { generateSecret } from '@waybill/egress';
import { changeSecrets, changeSecretsFromPortal, rotateSecret } from './endpoint-secrets';

const [first, second, third] = [generateSecret(), generateSecret(), generateSecret()] as [string, string, string];
const extraSignature = {
  header: 'x-sig',
  algorithm: 'sha1',
  encoding: 'hex',
  template: '{body}',
  format: '{signature}',
} as const;
const stored: EndpointSecrets = {
  url: 'https://u:p@a.test/h',
  secret: first,
  headers: { 'X-Token': 'abc' },
  extraSignature: { ...extraSignature, secret: 'hmac-key' },
  tls: { cert: 'certificate', key: 'private key' },
};

it('keeps hidden header values by name, in any case, and drops those left out', () => {
  expect(changeSecrets(stored, { headers: { 'x-token': '***', b: '2' } }).headers).toEqual({
    'x-token': 'abc',
    b: '2',
  });
  expect(changeSecrets(stored, { headers: { b: '2' } }).headers).toEqual({ b: '2' });
  expect(() => changeSecrets(stored, { headers: { other: '***' } })).toThrow('none is stored');
});

it('refuses a header that the extra signature would overwrite', () => {
  expect(() => changeSecrets(stored, { headers: { 'X-Sig': '1' } })).toThrow('extraSignature.header');
});

it('leaves the portal only the credentials that it spells out when it changes the host', () => {
  const after = changeSecretsFromPortal(stored, {
    url: 'https://u:***@b.test/h',
    headers: { 'X-Token': '***', own: 'mine' },
    extraSignature: { ...extraSignature, secret: '***' },
    tls: { cert: 'certificate', key: '***' },
  });
  expect(after).toEqual({ url: 'https://b.test/h', secret: first, headers: { own: 'mine' } });
});

it('keeps the credentials when the portal changes only the path', () => {
  expect(changeSecretsFromPortal(stored, { url: 'https://u:***@a.test/v2' })).toEqual({
    ...stored,
    url: 'https://u:p@a.test/v2',
  });
});

describe('rotation', () => {
  const rotated = rotateSecret(stored, { secret: second, nowMs: 0, overlapMs: 100 });

  it.each([
    {
      name: 'keeps an earlier overlap',
      nowMs: 50,
      overlapMs: 100,
      want: [
        [second, 150],
        [first, 100],
      ],
    },
    {
      name: 'shortens an earlier overlap',
      nowMs: 50,
      overlapMs: 10,
      want: [
        [second, 60],
        [first, 60],
      ],
    },
    { name: 'forgets an overlap that has ended', nowMs: 100, overlapMs: 10, want: [[second, 110]] },
    { name: 'without an overlap retires all at once', nowMs: 50, overlapMs: 0, want: [] },
  ])('$name', ({ nowMs, overlapMs, want }) => {
    const { secret, retiredSecrets } = rotateSecret(rotated, { secret: third, nowMs, overlapMs });
    expect([secret, retiredSecrets?.map(Object.values)]).toEqual([third, want]);
  });

  it('refuses to sign with ever more secrets', () => {
    const rotate = (before: EndpointSecrets) =>
      rotateSecret(before, { secret: generateSecret(), nowMs: 0, overlapMs: 1 });
    const full = Array.from({ length: 10 }).reduce(rotate, stored);
    expect(() => rotate(full)).toThrow('overlapSeconds');
  });
});
