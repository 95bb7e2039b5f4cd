import type { LaneHead } from '../lanes';

export interface QueueAges {
  /** Of the oldest message that could be sent now, since it could. */
  sendableMs: number;
  /** Of the oldest due message, whatever holds it back. */
  rawMs: number;
}

export function queueAges(heads: readonly LaneHead[], nowMs: number): QueueAges {
  const ages = { sendableMs: 0, rawMs: 0 };
  for (const { dueAtMs, sendable, sendableSinceMs } of heads) {
    ages.rawMs = Math.max(ages.rawMs, nowMs - dueAtMs);
    if (sendable) ages.sendableMs = Math.max(ages.sendableMs, nowMs - Math.max(dueAtMs, sendableSinceMs));
  }
  return ages;
}
