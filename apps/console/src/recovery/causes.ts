import type { Schemas } from '@waybill/client';
import { describeResult, explain } from '../attempts/explain';
import { inWords } from '../text/format';

type Group = Schemas['DeadLetterGroup'];

export interface Cause {
  label: string;
  meaning?: string;
  isHeld: boolean;
  count: number;
  groups: Group[];
}

/** The API's groups, which are per endpoint, gathered under their causes. The largest comes first. */
export function byCause(groups: Group[]): Cause[] {
  const causes = new Map<string, Cause>();
  for (const group of groups) {
    const described = describe(group);
    const cause = causes.get(described.label) ?? { ...described, count: 0, groups: [] };
    cause.count += group.count;
    cause.groups.push(group);
    causes.set(cause.label, cause);
  }
  return [...causes.values()].sort((a, b) => b.count - a.count);
}

function describe(group: Group): Pick<Cause, 'label' | 'meaning' | 'isHeld'> {
  if (group.state === 'held') {
    return { label: 'Held', meaning: 'Held by an operator, or for not fitting a schema', isHeld: true };
  }
  const label = group.errorClass ? describeResult(group) : inWords(group.terminalReason ?? group.state);
  return { label, meaning: explain(group)?.meaning, isHeld: false };
}
