import { randomInt } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { HOUR_MS, MINUTE_MS } from '@waybill/domain';
import { progress } from '../terminal/output';
import type { Consumers } from './consumers';
import type { DemoClock } from './demo-clock';
import type { Traffic } from './traffic';

export const HISTORY_MS = HOUR_MS;
const EVENTS_A_MINUTE = 16;
/** On a slow machine the rest of the hour is left empty, so that nobody waits long for the links. */
const LONGEST_PLAY_MS = 30_000;

/** Sends each past minute's events, lets them be delivered, and moves the clock on. */
export async function playHistory(
  traffic: Traffic,
  consumers: Consumers,
  clock: DemoClock,
  signal: AbortSignal,
): Promise<void> {
  const endMs = performance.now() + LONGEST_PLAY_MS;
  while (clock.behindMs > 0 && !signal.aborted) {
    const minutesAgo = clock.behindMs / MINUTE_MS;
    progress(`Playing the last hour: ${Math.round(100 * (1 - clock.behindMs / HISTORY_MS))}%`);
    const count = Math.round(EVENTS_A_MINUTE * (1 + Math.sin(minutesAgo / 7) / 3)) + randomInt(-3, 4);
    await Promise.all(Array.from({ length: count }, () => traffic.sendOne()));
    if (minutesAgo === 20) await traffic.replayADeadLetter();
    await consumers.quiet();
    clock.skip(performance.now() < endMs ? MINUTE_MS : HISTORY_MS);
  }
}

/** Goes on at a little over the past's rate, until it is stopped. */
export async function playLive(traffic: Traffic, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await traffic.sendOne();
    await delay(randomInt(500, 4500), undefined, { signal }).catch(() => undefined);
  }
}
