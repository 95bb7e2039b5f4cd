import { isDeepStrictEqual } from 'node:util';
import { type Entry, type Existing, type Fields, type Kind, KINDS } from './kinds';
import type { Reading } from './read-entries';
import { asReadBack, asStored, hasHiddenPart } from './write-only';

export type Step = { kind: Kind; id: string } & (
  | { action: 'create'; entry: Entry }
  | {
      action: 'update';
      entry: Entry;
      before: Fields;
      /** Fields that are seen to differ. */
      changed: string[];
      /** Fields with a secret in them. Waybill never reads one back, so it is set again in case it is new. */
      uncompared: string[];
    }
  | { action: 'delete' }
);

export interface Pruning {
  prune?: boolean;
  pruneAccounts?: boolean;
}

export function plan(reading: Reading, existing: Existing, pruning: Pruning): Step[] {
  return [...reading.entries.flatMap((entry) => stepFor(entry, existing)), ...deletions(reading, existing, pruning)];
}

export function isDifference(step: Step): boolean {
  return step.action !== 'update' || step.changed.length > 0;
}

/** A field that the file leaves out stays as it is. */
function stepFor(entry: Entry, existing: Existing): Step | [] {
  const { kind, id, fields } = entry;
  const before = existing[kind.section].get(id);
  if (!before) return { action: 'create', kind, id, entry };
  const names = Object.keys(fields);
  // Through JSON, as the value would travel: it knows no -0.
  const wanted = (name: string): unknown => JSON.parse(JSON.stringify(asReadBack(name, fields[name])));
  const changed = names.filter((name) => !isDeepStrictEqual(wanted(name), asStored(name, before)));
  const uncompared = names.filter((name) => !changed.includes(name) && hasHiddenPart(wanted(name)));
  return changed.length + uncompared.length > 0
    ? { action: 'update', kind, id, entry, before, changed, uncompared }
    : [];
}

/** Only from the lists that the file has, and only of the accounts that it names: others are someone else's. */
function deletions({ entries, listed }: Reading, existing: Existing, { prune, pruneAccounts }: Pruning): Step[] {
  const accounts = new Set(entries.map(({ kind, id, fields }) => (kind.section === 'accounts' ? id : fields.account)));
  const isInFile = new Set(entries.map(({ kind, id }) => `${kind.section}/${id}`));
  const isPruned = ({ section }: Kind, id: string, stored: Fields): boolean | undefined => {
    if (isInFile.has(`${section}/${id}`)) return false;
    if (section === 'accounts') return pruneAccounts && !accounts.has(id);
    return prune && (section === 'eventTypes' || accounts.has(stored.account));
  };
  return KINDS.toReversed()
    .filter((kind) => listed.includes(kind))
    .flatMap((kind) =>
      [...existing[kind.section]]
        .filter(([id, stored]) => isPruned(kind, id, stored))
        .map(([id]): Step => ({ action: 'delete', kind, id })),
    );
}
