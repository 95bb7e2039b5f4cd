import fc from 'fast-check';
import { moment, wholeNumber } from './arguments';
import { formatLine, printable } from './output';

it.each([
  ['\u001B[2J', '\\u001b[2J'],
  ['\u009B31m', '\\u009b31m'],
  ['a\rb\nc\u0007', 'a\\u000db\\u000ac\\u0007'],
  ['\u202Egnp.exe', '\\u202egnp.exe'],
  ['é😀 "plain"', 'é😀 "plain"'],
])('prints %j as %s', (text, shown) => expect(printable(text)).toBe(shown));

it('leaves JSON meaning the same', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
    const line = printable(JSON.stringify(text + '\u007F\u2028'));
    return JSON.parse(line) === text + '\u007F\u2028' && !/\p{Cc}/u.test(line);
  });
  fc.assert(property, { seed: 1 });
});

it('colours only when told to, and escapes inside a colour too', () => {
  expect(formatLine([['red', '\u001Bc']], false)).toBe('\\u001bc');
  expect(formatLine([['red', '\u001Bc']], true)).toBe('\u001B[31m\\u001bc\u001B[39m');
});

it('reads an age, a day and a time with its zone', () => {
  jest.spyOn(Date, 'now').mockReturnValueOnce(Date.parse('2030-01-31T09:00:00Z'));
  expect(['2h', '2030-01-31', '2030-01-31T09:00+02:00'].map((text) => moment(text))).toEqual([
    '2030-01-31T07:00:00.000Z',
    '2030-01-31T00:00:00.000Z',
    '2030-01-31T07:00:00.000Z',
  ]);
});

it.each(['01/02/2030', '2030-01-31T09:00', '2030-02-30', '2', 'yesterday'])('does not guess at the time %s', (text) => {
  expect(() => moment(text)).toThrow(/Give an age/);
});

it.each(['-1', '1.5', '1e3', '70000', ''])('refuses the port %j', (text) => {
  expect(() => wholeNumber(0, 65_535)(text)).toThrow(/whole number/);
});
