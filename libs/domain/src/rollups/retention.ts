import { DAY_MS, startOf } from '../time';

export interface Cutoff {
  /** What is older than this has passed its retention. */
  beforeMs: number;
  /** Partitions of days that start before this can be dropped whole. Younger rows are deleted one by one. */
  daysBeforeMs: number;
}

/** A retention of whole days ends at a UTC midnight, so that it costs no more than dropping partitions. */
export function retentionCutoff(retentionMs: number, nowMs: number): Cutoff {
  const exactMs = Math.max(nowMs - retentionMs, 0);
  const midnightMs = startOf(DAY_MS, exactMs);
  return {
    beforeMs: retentionMs % DAY_MS === 0 ? midnightMs : exactMs,
    // Yesterday's partitions stay, for an attempt that started before midnight and is recorded after it.
    daysBeforeMs: Math.min(midnightMs, startOf(DAY_MS, nowMs) - DAY_MS),
  };
}
