import { CHOSEN_ID } from '@waybill/domain';
import type { EndpointOutcomes, WakeUp } from '../broker';

/** Bounds what waits for an absent broker. The sweep finds whatever is left out. */
export const MAX_HINTED_ENDPOINTS = 10_000;

/** Hints of one kind, merged into the next message. */
export interface Draft<Hint> {
  readonly isEmpty: boolean;
  add(hint: Hint): void;
  /** Gives the merged hint, and starts afresh. */
  take(): Hint;
}

export class WakeUpDraft implements Draft<WakeUp> {
  private readonly endpointIds = new Set<string>();
  private dueAtMs = Infinity;

  get isEmpty(): boolean {
    return this.endpointIds.size === 0;
  }

  add({ endpointIds, dueAtMs }: WakeUp): void {
    for (const id of endpointIds) if (this.endpointIds.size < MAX_HINTED_ENDPOINTS) this.endpointIds.add(id);
    this.dueAtMs = Math.min(this.dueAtMs, dueAtMs);
  }

  take(): WakeUp {
    const merged = { endpointIds: [...this.endpointIds], dueAtMs: this.dueAtMs };
    this.endpointIds.clear();
    this.dueAtMs = Infinity;
    return merged;
  }
}

export class OutcomesDraft implements Draft<readonly EndpointOutcomes[]> {
  private readonly totals = new Map<string, EndpointOutcomes>();

  get isEmpty(): boolean {
    return this.totals.size === 0;
  }

  add(batch: readonly EndpointOutcomes[]): void {
    for (const { endpointId, succeeded, failed } of batch) {
      const total = this.totals.get(endpointId);
      if (total) {
        total.succeeded += succeeded;
        total.failed += failed;
      } else if (this.totals.size < MAX_HINTED_ENDPOINTS) {
        this.totals.set(endpointId, { endpointId, succeeded, failed });
      }
    }
  }

  take(): EndpointOutcomes[] {
    const merged = [...this.totals.values()];
    this.totals.clear();
    return merged;
  }
}

export function isWakeUp(value: unknown): value is WakeUp {
  const { endpointIds, dueAtMs } = fieldsOf(value);
  return Array.isArray(endpointIds) && endpointIds.every(isId) && isAmount(dueAtMs);
}

export function isOutcomes(value: unknown): value is readonly EndpointOutcomes[] {
  return (
    Array.isArray(value) &&
    value.map(fieldsOf).every((each) => isId(each.endpointId) && isAmount(each.succeeded) && isAmount(each.failed))
  );
}

function fieldsOf(value: unknown): Record<string, unknown> {
  return (value ?? {}) as Record<string, unknown>;
}

function isId(value: unknown): boolean {
  return typeof value === 'string' && CHOSEN_ID.test(value);
}

/** A count or a time, no larger than a date can hold. */
function isAmount(value: unknown): boolean {
  return typeof value === 'number' && value >= 0 && value <= 8.64e15;
}
