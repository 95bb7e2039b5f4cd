import { Clock } from '@waybill/domain';

/** A clock that moves only when told to. */
export class ManualClock extends Clock {
  private nowMs: number;

  constructor(start: string | number | Date = Date.now()) {
    super();
    this.nowMs = new Date(start).getTime();
  }

  now(): number {
    return this.nowMs;
  }

  advance(byMs: number): void {
    this.nowMs += byMs;
  }

  set(to: string | number | Date): void {
    this.nowMs = new Date(to).getTime();
  }
}
