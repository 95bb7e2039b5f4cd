import Ajv, { type Options, type ValidateFunction } from 'ajv';
import addFormats from 'ajv-formats';
import Ajv2019 from 'ajv/dist/2019';
import Ajv2020 from 'ajv/dist/2020';
import type { EventTypeVersion } from '../configuration';
import { Problem } from '../problem';
import { checkName, LIMITS } from './limits';

export interface Violation {
  /** A JSON Pointer into the payload, with `*` for each key that the schema does not name: a key can be data too. */
  path: string;
  /** With the payload's own keys, so it is never logged or stored. */
  exactPath: string;
  /** Made from the schema alone: it never holds the payload's values. */
  message: string;
}

export type SchemaCheck = (payload: unknown) => Violation | undefined;

type Schema = NonNullable<EventTypeVersion['schema']>;

const MAX_PATH_LENGTH = 200;

// JSON Schema tells validators to ignore keywords and formats that they do not know, which strict mode refuses.
const OPTIONS: Options = { strict: false, logger: false, ownProperties: true };

/** Checks an event type's versions when they are saved. */
export function checkVersions(versions: readonly EventTypeVersion[]): void {
  const seen = new Set<string>();
  for (const { version, schema, example } of versions) {
    checkName(version, LIMITS.versionBytes, 'A version', 'invalid_version');
    if (seen.has(version)) throw new Problem(400, 'invalid_version', `Version ${version} is listed twice.`);
    seen.add(version);
    if (schema === undefined) continue;

    let violation: Violation | undefined;
    try {
      const check = compileSchema(schema);
      // Run even without an example, to find a schema that refers to itself without end.
      violation = check(example === undefined ? {} : example);
    } catch (error) {
      const why = (error as Error).message;
      throw new Problem(400, 'invalid_schema', `The schema of version ${version} cannot be used: ${why}`);
    }
    if (violation && example !== undefined) {
      const why = describeViolation(violation);
      throw new Problem(400, 'invalid_example', `The example of version ${version} breaks its schema: ${why}.`);
    }
  }
}

export function compileSchema(schema: Schema): SchemaCheck {
  const validate = validatorOf(schema);
  if ('$async' in validate) throw new Error('$async is not supported.');
  const declared = declaredKeys(schema);
  return (payload) => {
    const error = validate(payload) ? undefined : validate.errors?.at(-1);
    if (!error) return undefined;
    return {
      path: printable(withoutData(error.instancePath, payload, declared)),
      exactPath: printable(error.instancePath),
      message: error.message ?? 'is invalid',
    };
  };
}

export function describeViolation({ path, message }: Violation): string {
  return `${path === '' ? 'the payload' : path} ${message}`;
}

/** A validator for each schema, so that two versions may share an `$id`. */
function validatorOf(schema: Schema): ValidateFunction {
  const draft = typeof schema === 'object' && typeof schema.$schema === 'string' ? schema.$schema : '';
  const Dialect = draft.includes('draft-07') ? Ajv : draft.includes('2019-09') ? Ajv2019 : Ajv2020;
  return addFormats(new Dialect(OPTIONS)).compile(schema);
}

function declaredKeys(schema: Schema): Set<string> {
  const keys = new Set<string>();
  JSON.stringify(schema, (keyword, value: unknown) => {
    if (keyword === 'properties') for (const key of Object.keys(value ?? {})) keys.add(key);
    return value;
  });
  return keys;
}

function withoutData(pointer: string, payload: unknown, declared: ReadonlySet<string>): string {
  let parent = payload;
  return pointer.replace(/\/([^/]*)/g, (step, escaped: string) => {
    const key = escaped.replaceAll('~1', '/').replaceAll('~0', '~');
    const isStructure = Array.isArray(parent) || declared.has(key);
    parent = (parent as Record<string, unknown> | undefined)?.[key];
    return isStructure ? step : '/*';
  });
}

/** Keys may be of any length and hold anything. */
function printable(pointer: string): string {
  return pointer.slice(0, MAX_PATH_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, '\uFFFD');
}
