import fc from 'fast-check';
import { checkTypePatterns, typeMatcher } from './type-pattern';

it.each([
  [[], 'anything', true],
  [['invoice.*'], 'invoice.paid', true],
  [['invoice.*'], 'invoice.line.added', true],
  [['invoice.*'], 'invoice', false],
  [['invoice.*'], 'invoices.paid', false],
  [['a.b'], 'axb', false],
  [['*.paid', 'Issue Hook'], 'Issue Hook', true],
  [['ab*bc'], 'abc', false],
  [['*a'.repeat(100) + 'b'], 'a'.repeat(255), false],
])('%j on %s is %s', (patterns, type, want) => expect(typeMatcher(patterns)(type)).toBe(want));

it('agrees with a regular expression', () => {
  const text = (...units: string[]) => fc.string({ unit: fc.constantFrom(...units), maxLength: 6 });
  fc.assert(
    fc.property(text('a', 'b', '*'), text('a', 'b'), (pattern, type) => {
      expect(typeMatcher([pattern])(type)).toBe(new RegExp(`^${pattern.replaceAll('*', '.*')}$`).test(type));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

it.each(['', 'a\0b', '\ud83d', 'é'.repeat(128)])('refuses the pattern %j', (pattern) => {
  expect(() => checkTypePatterns(['ok', pattern])).toThrow('1 to 255 bytes');
});
