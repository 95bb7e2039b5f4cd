import fc from 'fast-check';
import { displayUrl } from './display-url';
import { scrub } from './scrub';
import { secretStrings } from './secret-strings';

const endpoint = {
  url: 'https://me:p%40ss%2Fword@shop.test/webhooks/T0123456789ABC?v=2&token=query%20secret',
  secret: 'whsec_Y3VycmVudC9zZWNyZXQ/Pw==',
  retiredSecrets: [{ secret: 'whsec_cmV0aXJlZA==', untilMs: 0 }],
  headers: { authorization: 'Bearer opaque-token', 'x-debug': 'true' },
  extraSignature: { secret: 'home "grown"' },
};
const clean = (text, options?) => scrub(Buffer.from(text), secretStrings(endpoint), options).toString();

it.each([
  'p@ss/word',
  'p%40ss%2Fword',
  btoa('me:p@ss/word'),
  'T0123456789ABC',
  'query secret',
  'query%20secret',
  'Y3VycmVudC9zZWNyZXQ/Pw==',
  'Y3VycmVudC9zZWNyZXQ\\/Pw==',
  'cmV0aXJlZA==',
  'opaque-token',
  'home \\"grown\\"',
])('hides %s', (secret) => expect(clean(`<${secret}${secret}>`)).toBe(`<${'*'.repeat(secret.length * 2)}>`));

it('leaves ordinary words, and the start of a secret at the end of a whole body', () => {
  const text = '{"ok":true,"v":2,"at":"/webhooks"} opaque';
  expect(clean(text)).toBe(text);
  expect(clean(text, { cut: true })).toBe(text.replace('opaque', '******'));
});

it('leaves fewer than four bytes of a secret wherever the body is cut, and does not change its input', () => {
  fc.assert(
    fc.property(fc.stringMatching(/^[ab]{4,20}$/), fc.nat(20), (secret, kept) => {
      const text = `..${secret}..${secret.slice(0, kept)}`;
      const bytes = Buffer.from(text);
      expect(scrub(bytes, [secret], { cut: true }).toString()).toMatch(/^\.\.\*+\.\.(\*+|[ab]{0,3})$/);
      expect(bytes.toString()).toBe(text);
    }),
    { seed: 1 },
  );
});

it.each([
  ['http://u:p%40ss@shop.test/h?a=1', 'http://u:***@shop.test/h?a=1'],
  ['https://token@shop.test/h', 'https://***@shop.test/h'],
  ['https://Shop.test', 'https://Shop.test'],
])('shows %s as %s', (url, shown) => expect(displayUrl(url)).toBe(shown));
