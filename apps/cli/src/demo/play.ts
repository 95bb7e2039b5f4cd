import { randomInt } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { HOUR_MS, MINUTE_MS, startOf } from '@waybill/domain';
import { progress } from '../terminal/output';
import type { TimeMachine } from './time-machine';
import type { Traffic } from './traffic';

export const HISTORY_MS = HOUR_MS;
const EVENTS_A_MINUTE = 16;
/** A slow machine leaves some minutes empty, so that nobody waits long for the links. */
const LONGEST_PLAY_MS = 20_000;

/** Sends each past minute's events, lets them be delivered, and moves the clock on. */
export async function playHistory(traffic: Traffic, machine: TimeMachine, signal: AbortSignal): Promise<void> {
  const { clock } = machine;
  const endMs = performance.now() + LONGEST_PLAY_MS;
  let hasReplayed = false;
  while (clock.behindMs > 0 && !signal.aborted) {
    const minutesAgo = Math.round(clock.behindMs / MINUTE_MS);
    progress(`Playing the last hour: ${Math.round(100 * (1 - clock.behindMs / HISTORY_MS))}%`);
    const count = Math.round(EVENTS_A_MINUTE * (1 + Math.sin(minutesAgo / 7) / 3)) + randomInt(-3, 4);
    await Promise.all(Array.from({ length: count }, () => traffic.sendOne()));
    if (minutesAgo < 20 && !hasReplayed) hasReplayed = await traffic.replayADeadLetter();
    const onTimeMs = Date.now() - (HISTORY_MS * (endMs - performance.now())) / LONGEST_PLAY_MS;
    await machine.travelTo(Math.max(startOf(MINUTE_MS, clock.now()) + MINUTE_MS, onTimeMs));
  }
}

/** Goes on at a little over the past's rate, until it is stopped. */
export async function playLive(traffic: Traffic, signal: AbortSignal): Promise<void> {
  while (!signal.aborted) {
    await traffic.sendOne();
    await delay(randomInt(500, 4500), undefined, { signal }).catch(() => undefined);
  }
}
