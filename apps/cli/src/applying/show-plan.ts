import { isDeepStrictEqual } from 'node:util';
import { print, type Style } from '../terminal/output';
import type { Entry, Fields } from './kinds';
import type { Step } from './plan';
import { asReadBack, asStored } from './write-only';

export interface Difference {
  action: Step['action'];
  kind: string;
  id: string;
  fields: { name: string; from?: unknown; to: unknown }[];
}

const MARKS: Record<Step['action'], [Style, string]> = {
  create: ['green', '+'],
  update: ['yellow', '~'],
  delete: ['red', '-'],
};

/** Holds no secret, and nothing that came from the environment. */
export function differenceOf(step: Step): Difference {
  const { action, kind, id } = step;
  const about = { action, kind: kind.noun, id };
  if (step.action === 'delete') return { ...about, fields: [] };
  const { entry } = step;
  const to = (name: string): unknown => asReadBack(name, entry.written[name]);
  if (step.action === 'update') {
    return {
      ...about,
      fields: step.changed.map((name) => ({ name, from: from(name, entry, step.before), to: to(name) })),
    };
  }
  const names = Object.keys(entry.fields).filter((name) => name !== kind.key);
  return { ...about, fields: names.map((name) => ({ name, to: to(name) })) };
}

// Where the new value is kept in the environment, the old one was as secret.
function from(name: string, { fields, written }: Entry, before: Fields): unknown {
  const isFromEnvironment = !isDeepStrictEqual(fields[name], written[name]);
  return isFromEnvironment && typeof before[name] === 'string' ? '***' : asStored(name, before);
}

export function printDifference({ action, kind, id, fields }: Difference): void {
  const [style, mark] = MARKS[action];
  print([style, `${mark} ${kind} ${id}`]);
  for (const { name, from, to } of fields) {
    print(['dim', `    ${name}: `], action === 'update' ? `${JSON.stringify(from)} → ` : '', JSON.stringify(to));
  }
}
