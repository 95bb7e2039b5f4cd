import { asOperatorKey } from '../settings/core-kinds';
import { readBearer } from './credentials';

it.each([
  { key: 'any words at all, with "marks" & spaces', encoding: 'utf8' },
  { key: 'une clé assez longue pour être acceptée', encoding: 'utf8' },
  { key: 'une clé assez longue pour être acceptée', encoding: 'latin1' },
  { key: `${'鍵'.repeat(31)}à`, encoding: 'utf8' },
] as const)('takes $key as the operator key, and reads it from a header in $encoding', ({ key, encoding }) => {
  expect(asOperatorKey.parse(key)).toBe(key);
  expect(readBearer(`Bearer ${Buffer.from(key, encoding).toString('latin1')}`)).toBe(key);
});
