export const SECOND_MS = 1000;
export const MINUTE_MS = 60 * SECOND_MS;
export const HOUR_MS = 60 * MINUTE_MS;
export const DAY_MS = 24 * HOUR_MS;

/** The start of the UTC minute, hour or day that holds a moment. */
export function startOf(periodMs: number, atMs: number): number {
  return Math.floor(atMs / periodMs) * periodMs;
}

/** A moment as webhook signatures write it. */
export function unixSeconds(atMs: number): string {
  return String(Math.floor(atMs / SECOND_MS));
}
