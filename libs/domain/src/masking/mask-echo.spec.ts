import fc from 'fast-check';
import { maskBody } from './mask-body';
import { echoMasker } from './mask-echo';

const mask = (response: string, ...values: string[]) => echoMasker(values)(Buffer.from(response)).toString();
const inJson = (text: string) => JSON.stringify(text).slice(1, -1);

const ENCODERS = [
  (text: string) => text,
  inJson,
  (text: string) => inJson(inJson(text)),
  (text: string) =>
    text.replace(/[^a-z]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}`),
  encodeURIComponent,
  (text: string) =>
    new URLSearchParams({ '': text })
      .toString()
      .slice(1)
      .replace(/%../g, (escape) => escape.toLowerCase()),
  (text: string) => encodeURIComponent(inJson(text)),
  (text: string) => text.replace(/[^a-z]/gu, (character) => `&#${character.codePointAt(0)};`),
];
const echoes = fc
  .tuple(
    fc.array(fc.constantFrom(...'abcXY7 @+/"\\é😀\n<'), { minLength: 4, maxLength: 30 }),
    fc.constantFrom(...ENCODERS),
  )
  .map(([characters, encode]) => ({ value: `s${characters.join('')}z`, encode }));

it('masks a value however it was escaped', () => {
  fc.assert(
    fc.property(echoes, ({ value, encode }) => {
      expect(mask(`no: ${encode(value)}, ${encode(value)}!`, value)).toBe('no: [masked], [masked]!');
    }),
    { seed: 1, numRuns: 500 },
  );
});

it('masks what is left of a value wherever the cap cut it', () => {
  fc.assert(
    fc.property(echoes, fc.nat(), ({ value, encode }, place) => {
      const echo = Buffer.from(encode(value));
      const kept = echo.subarray(0, 1 + (place % echo.length));
      const padding = '.'.repeat(2048 - kept.length);
      const masked = echoMasker([value])(Buffer.concat([Buffer.from(padding), kept]));
      expect(masked.toString().slice(padding.length)).toBe('[masked]'.slice(0, kept.length));
    }),
    { seed: 1, numRuns: 300 },
  );
});

it.each([
  {
    name: 'a short value that stands alone',
    response: 'cvc 123, order 41234',
    values: ['123'],
    want: 'cvc [masked], order 41234',
  },
  {
    name: 'a value that the consumer shortened',
    response: 'bad alice@example.c… here',
    values: ['alice@example.com'],
    want: 'bad [masked]… here',
  },
  { name: 'values that overlap', response: '<abcdefgh>', values: ['abcde', 'defgh'], want: '<[masked]>' },
  { name: 'a solidus that PHP escaped', response: '"a\\/b\\/c"', values: ['a/b/c'], want: '"[masked]"' },
  {
    name: 'a value in HTML',
    response: '<p>O&#x27;Neil &amp; Co</p>',
    values: ["O'Neil & Co"],
    want: '<p>[masked]</p>',
  },
  {
    name: 'nothing in a whole response that only ends like a value',
    response: 'ok',
    values: ['kevin', ''],
    want: 'ok',
  },
])('masks $name', ({ response, values, want }) => expect(mask(response, ...values)).toBe(want));

it('keeps bytes that are not text', () => {
  const masked = echoMasker(['secret'])(Buffer.from('\x00\xffsecret\xe2', 'latin1'));
  expect(masked.toString('latin1')).toBe('\x00\xff[masked]\xe2');
});

it('masks the words of a body that was hidden whole', () => {
  const { values } = maskBody(Buffer.from('<to>alice@example.com</to>'), 'text/xml', ['to'])!;
  expect(mask('unknown alice@example.com', ...values)).toBe('unknown [masked]@[masked].[masked]');
});

it('hides a response whole when there are too many values to look for', () => {
  expect(mask('ok', ...Array.from({ length: 20_001 }, (_, index) => `value-${index}`))).toBe('[masked]');
});
