import { SECOND_MS } from '../time';

export interface WatchTiming {
  /** How often the platform is looked at. */
  tickMs: number;
  /** How long a failure must last. A restart that is over sooner is no incident. */
  graceMs: number;
  /** The same for a receiver, whose heartbeats come a second apart. */
  receiverGraceMs: number;
  /** How long a recovery must last. */
  settleMs: number;
}

const LONGEST_GRACE_MS = 30 * SECOND_MS;

/** Chosen so that the platform's alerts open within three status intervals of their condition. */
export function watchTiming(statusIntervalMs: number): WatchTiming {
  return {
    tickMs: Math.min(statusIntervalMs / 4, 5 * SECOND_MS),
    graceMs: Math.min(1.5 * statusIntervalMs, LONGEST_GRACE_MS),
    receiverGraceMs: Math.min(2.5 * Math.max(statusIntervalMs, SECOND_MS), LONGEST_GRACE_MS),
    settleMs: Math.min(statusIntervalMs, LONGEST_GRACE_MS),
  };
}
