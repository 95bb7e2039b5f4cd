import { Ajv, type ErrorObject } from 'ajv';
import { type Entry, type Fault, type Fields, isFields, mapValues } from './kinds';

const TYPES_IN_WORDS: Record<string, string> = {
  string: 'text, so put it in quotes',
  integer: 'a whole number, without quotes',
  number: 'a number, without quotes',
  boolean: 'true or false, without quotes',
  array: 'a list',
  object: 'a map of fields',
};

/** Holds each entry to the schema that this very Waybill publishes, so that the two cannot drift apart. */
export function checkShapes(entries: Entry[], schemas: Fields): Fault[] {
  const ajv = new Ajv({ strict: false, allErrors: true, validateFormats: false });
  ajv.addSchema({ components: { schemas: mapValues(schemas, asJsonSchema) } }, 'api');
  return entries.flatMap(({ kind, path, fields }) => {
    const validate = ajv.getSchema(`api#/components/schemas/${kind.schema}`);
    if (!validate)
      throw new Error(`This Waybill does not describe ${kind.schema}. Use the command of its own version.`);
    const errors = validate(fields) ? [] : (validate.errors ?? []);
    return errors.filter(({ keyword }) => keyword !== 'if').map((error) => faultOf(error, path));
  });
}

/** The API refuses unknown fields without its document saying so, and OpenAPI 3.0 has its own way to allow null. */
function asJsonSchema(schema: unknown): unknown {
  if (!isFields(schema) || !isFields(schema.properties)) return schema;
  const properties = mapValues(schema.properties, (property) => {
    const { nullable, ...rule } = property as Fields;
    return nullable ? { if: { type: 'null' }, else: rule } : rule;
  });
  return { ...schema, properties, additionalProperties: false };
}

function faultOf({ instancePath, keyword, params, message }: ErrorObject, entryPath: Entry['path']): Fault {
  const steps = instancePath.split('/').slice(1);
  const path = [...entryPath, ...steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step))];
  const facts = params as Record<string, string>;
  if (keyword === 'required') return { path: [...path, String(facts.missingProperty)], message: 'is required.' };
  if (keyword === 'additionalProperties') {
    return { path: [...path, String(facts.additionalProperty)], message: 'is not a known field.' };
  }
  if (keyword === 'type') return { path, message: `must be ${TYPES_IN_WORDS[String(facts.type)] ?? facts.type}.` };
  if (keyword === 'enum')
    return { path, message: `must be one of ${String(facts.allowedValues).replaceAll(',', ', ')}.` };
  return { path, message: `${message}.` };
}
