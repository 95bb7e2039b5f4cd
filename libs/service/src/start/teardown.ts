import { within } from '../lifecycle/within';
import type { Log } from '../logs/log';

const STEP_TIMEOUT_MS = 2000;

/** What has been opened, to be closed in reverse: after a failed start as at a stop. */
export class Teardown {
  private readonly steps: { name: string; close: () => unknown; timeoutMs: number }[] = [];

  constructor(private readonly log: Log) {}

  add(name: string, close: () => unknown, timeoutMs = STEP_TIMEOUT_MS): void {
    this.steps.unshift({ name, close, timeoutMs });
  }

  /** A step that fails or hangs is logged, and does not keep the others from running. */
  async run(): Promise<void> {
    for (const { name, close, timeoutMs } of this.steps) {
      try {
        await within(timeoutMs, close());
      } catch (error) {
        this.log.warn({ err: error, step: name }, 'A step of the shutdown did not finish');
      }
    }
  }
}
