/** Wall-clock time, injected so that tests can move it. Durations come from `performance.now()` instead. */
export abstract class Clock {
  /** Milliseconds since the epoch. */
  abstract now(): number;
}

export class SystemClock extends Clock {
  now(): number {
    return Date.now();
  }
}
