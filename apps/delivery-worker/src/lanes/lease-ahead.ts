import type { Lane } from './lane';

/** A slower request outweighs the turn that its slot waits for. */
const QUICK_MS = 10;
/** About as much work as a lane holds in waiting. */
const AHEAD_MS = 25;
/** Waiting leases take up the worker's room, most of which must stay free for other lanes. */
const SHARE_OF_QUOTA = 0.2;
const MOST_BYTES = 2 * 1024 * 1024;

/** A lease that has not started by then is given back. */
export const LONGEST_WAIT_MS = 100;

/** How many leases a lane may hold beyond its limit, so that its slots stay busy while a turn is taken. */
export function leasesAhead({ limit, usualMs, usualBytes, slow }: Lane, quota: number): number {
  if (slow || usualMs > QUICK_MS) return 0;
  return Math.min(
    limit * Math.floor(AHEAD_MS / Math.max(usualMs, 1)),
    Math.floor(Math.min(quota * SHARE_OF_QUOTA, MOST_BYTES / usualBytes)),
  );
}
