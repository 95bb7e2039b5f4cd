import { Clock } from '@waybill/domain';

/** Starts in the past and is moved forward to the present, so that the charts have a history that really happened. */
export class DemoClock extends Clock {
  constructor(public behindMs: number) {
    super();
  }

  now(): number {
    return Date.now() - this.behindMs;
  }

  skip(durationMs: number): void {
    this.behindMs = Math.max(0, this.behindMs - durationMs);
  }
}
