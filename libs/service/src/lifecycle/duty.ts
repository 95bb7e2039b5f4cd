import { MINUTE_MS } from '@waybill/domain';
import type { Log } from '../logs/log';

const REPEAT_FAILURE_AFTER_MS = MINUTE_MS;
// Node runs a timer with a longer delay at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Work that recurs, one run at a time. */
export class Duty {
  private lastRun: Promise<unknown> = Promise.resolve();
  private timer: NodeJS.Timeout | undefined;
  private isStopped = false;
  private failures = 0;
  private failureLoggedAtMs = -Infinity;
  private owesRecoveryLine = false;

  constructor(
    private readonly work: () => unknown,
    private readonly schedule: { intervalMs: number; delayFirst: boolean },
    private readonly log: Log,
  ) {}

  start(): void {
    this.runAfter(this.schedule.delayFirst ? this.schedule.intervalMs : 0);
  }

  /** A whole run that begins after this call. */
  async runNow(): Promise<void> {
    const run = this.lastRun.then(() => (this.isStopped ? undefined : this.work()));
    this.lastRun = run.catch(() => undefined);
    await run;
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.timer);
    await this.lastRun;
  }

  private runAfter(delayMs: number): void {
    if (this.isStopped) return;
    this.timer = setTimeout(() => void this.runScheduled(), Math.min(delayMs, LONGEST_TIMER_MS)).unref();
  }

  private async runScheduled(): Promise<void> {
    try {
      await this.runNow();
      if (this.owesRecoveryLine) this.log.info({ failures: this.failures }, 'A recurring duty works again');
      this.owesRecoveryLine = false;
      this.failures = 0;
    } catch (error) {
      this.noteFailure(error);
    }
    this.runAfter(this.schedule.intervalMs);
  }

  private noteFailure(error: unknown): void {
    this.failures += 1;
    if (performance.now() - this.failureLoggedAtMs < REPEAT_FAILURE_AFTER_MS) return;
    this.failureLoggedAtMs = performance.now();
    this.owesRecoveryLine = true;
    this.log.error({ err: error, failures: this.failures }, 'A recurring duty failed');
  }
}
