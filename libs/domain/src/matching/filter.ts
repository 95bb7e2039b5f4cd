import { anyItem, equals, invalidFilter, isExactNumber, isRecord, listOf, not, OPERATORS } from './filter-operators';
import type { Test } from './filter-operators';
import type { JsonValue } from './json-value';
import { LIMITS } from './limits';

export type Filter = (payload: JsonValue) => boolean;

const MAX_DEPTH = 32;
const UNPRINTABLE = /[\0\p{Cs}]/u;

/** Checks an endpoint's filter, and gives the text to store. */
export function checkFilter(filter: unknown): string {
  if (!isRecord(filter)) throw invalidFilter('it must be an object, such as {"data.amount": {"$gte": 100}}.');
  compile(filter, 0);
  const text = JSON.stringify(filter, (key, value: unknown) => {
    if (UNPRINTABLE.test(key) || (typeof value === 'string' && UNPRINTABLE.test(value))) {
      throw invalidFilter('it holds a NUL or half of a surrogate pair.');
    }
    return value;
  });
  if (Buffer.byteLength(text) > LIMITS.filterBytes) throw invalidFilter(`it is over ${LIMITS.filterBytes} bytes.`);
  return text;
}

/** Takes what `checkFilter` gave. */
export function compileFilter(text: string): Filter {
  return compile(JSON.parse(text), 0);
}

function compile(condition: unknown, depth: number): Test {
  if (depth > MAX_DEPTH) throw invalidFilter(`it is nested more than ${MAX_DEPTH} deep.`);
  if (Array.isArray(condition)) {
    return all(
      listOf(condition, 'an array field').map((item) => {
        const test = compile(item, depth + 1);
        return (value) => anyItem(value, test);
      }),
    );
  }
  if (!isRecord(condition) || isExactNumber(condition)) return equals(condition);
  return all(
    Object.entries(condition).map(([key, operand]) =>
      key.startsWith('$') ? operator(key, operand, depth + 1) : field(key, operand, depth),
    ),
  );
}

function operator(name: string, operand: unknown, depth: number): Test {
  if (name === '$not') return not(compile(operand, depth));
  if (name === '$and' || name === '$or') {
    const tests = listOf(operand, name).map((condition) => compile(condition, depth));
    return name === '$and' ? all(tests) : (value) => tests.some((test) => test(value));
  }
  const build = OPERATORS.get(name);
  if (build) return build(operand);
  throw invalidFilter(`it has an unknown operator. Use ${[...OPERATORS.keys()].join(', ')}, $and, $or or $not.`);
}

function field(path: string, condition: unknown, depth: number): Test {
  const steps = path.split('.');
  if (steps.includes('')) throw invalidFilter('a field name is empty.');
  return steps.reduceRight<Test>(
    (test, step) => (step === '*' ? (value) => anyItem(value, test) : (value) => test(value?.get(step))),
    compile(condition, depth + steps.length),
  );
}

function all(tests: Test[]): Test {
  return (value) => tests.every((test) => test(value));
}
