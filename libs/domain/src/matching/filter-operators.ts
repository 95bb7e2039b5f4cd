import { Problem } from '../problem';
import { compareDecimals, parseDecimal } from './decimal';
import type { JsonValue } from './json-value';

/** A test of one value in a payload, which is undefined where the field is absent. */
export type Test = (value: JsonValue | undefined) => boolean;

export function invalidFilter(detail: string): Problem {
  return new Problem(400, 'invalid_filter', `The filter is invalid: ${detail}`);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Whether an operand is `{ "$number": "9007199254740993" }`, which survives being read into a double. */
export function isExactNumber(operand: unknown): operand is { $number: unknown } {
  return isRecord(operand) && '$number' in operand && Object.keys(operand).length === 1;
}

export function anyItem(value: JsonValue | undefined, test: Test): boolean {
  for (const item of value?.items() ?? []) if (test(item)) return true;
  return false;
}

export function not(test: Test): Test {
  return (value) => !test(value);
}

export function listOf(operand: unknown, operator: string): unknown[] {
  if (!Array.isArray(operand) || operand.length === 0)
    throw invalidFilter(`${operator} takes a list that is not empty.`);
  return operand;
}

export function equals(operand: unknown): Test {
  if (operand !== null && typeof operand !== 'boolean') return compares(operand, (order) => order === 0);
  const kind = operand === null ? 'null' : 'boolean';
  return valueOrItem((value) => value?.kind === kind && value.text === String(operand));
}

export const OPERATORS: ReadonlyMap<string, (operand: unknown) => Test> = new Map([
  ['$eq', equals],
  ['$neq', (operand) => not(equals(operand))],
  ['$gt', (operand) => compares(operand, (order) => order > 0)],
  ['$gte', (operand) => compares(operand, (order) => order >= 0)],
  ['$lt', (operand) => compares(operand, (order) => order < 0)],
  ['$lte', (operand) => compares(operand, (order) => order <= 0)],
  ['$in', (operand) => oneOf(listOf(operand, '$in'))],
  ['$nin', (operand) => not(oneOf(listOf(operand, '$nin')))],
  ['$startsWith', (operand) => textTest(operand, (text, part) => text.startsWith(part))],
  ['$endsWith', (operand) => textTest(operand, (text, part) => text.endsWith(part))],
  ['$contains', (operand) => textTest(operand, (text, part) => text.includes(part))],
  ['$exists', exists],
]);

function valueOrItem(test: Test): Test {
  return (value) => (value?.kind === 'array' ? anyItem(value, test) : test(value));
}

function oneOf(operands: unknown[]): Test {
  const tests = operands.map(equals);
  return (value) => tests.some((test) => test(value));
}

function exists(operand: unknown): Test {
  if (typeof operand !== 'boolean') throw invalidFilter('$exists takes true or false.');
  return (value) => (value !== undefined) === operand;
}

function textTest(operand: unknown, holds: (text: string, part: string) => boolean): Test {
  if (typeof operand !== 'string') throw invalidFilter('$startsWith, $endsWith and $contains take a string.');
  return valueOrItem((value) => value?.kind === 'string' && holds(value.text, operand));
}

function compares(operand: unknown, holds: (order: number) => boolean): Test {
  if (typeof operand === 'string') {
    return valueOrItem(
      (value) => value?.kind === 'string' && holds(Number(value.text > operand) - Number(value.text < operand)),
    );
  }
  const wanted = parseDecimal(digitsOf(operand));
  if (!wanted) throw invalidFilter('$number takes a number written as a string.');
  return valueOrItem((value) => {
    const found = value?.kind === 'number' ? parseDecimal(value.text) : undefined;
    return found !== undefined && holds(compareDecimals(found, wanted));
  });
}

function digitsOf(operand: unknown): string {
  if (isExactNumber(operand)) return typeof operand.$number === 'string' ? operand.$number : '';
  if (typeof operand !== 'number') throw invalidFilter('a comparison takes a string or a number.');
  if (Math.abs(operand) > Number.MAX_SAFE_INTEGER) {
    throw invalidFilter('JSON libraries round numbers past 2^53. Write one as {"$number": "9007199254740993"}.');
  }
  return String(operand);
}
