import { setMaxListeners } from 'node:events';
import type { Log } from '../logs/log';
import { Duty } from './duty';

/** What features do while the process runs, and as it stops. */
export class Lifecycle {
  private readonly stopping = new AbortController();
  private readonly duties = new Map<string, Duty>();
  private readonly drainHooks: (() => unknown)[] = [];
  private isStarted = false;

  constructor(private readonly log: Log) {
    setMaxListeners(0, this.signal);
  }

  /** Aborted the moment that shutdown begins. */
  get signal(): AbortSignal {
    return this.stopping.signal;
  }

  /** Runs once HTTP has drained, beside the other hooks, while the database and the broker are still open. */
  onDrain(hook: () => unknown): void {
    this.drainHooks.push(hook);
  }

  /** Runs the work once the process listens, and again `intervalMs` after each run has ended, until the drain. */
  every(name: string, intervalMs: number, work: () => unknown, { delayFirst = false } = {}): void {
    if (this.duties.has(name)) throw new Error(`There is already a duty named ${name}.`);
    const duty = new Duty(work, { intervalMs, delayFirst }, this.log.child({ duty: name }));
    this.duties.set(name, duty);
    if (this.isStarted && !this.signal.aborted) duty.start();
  }

  /** Runs a duty out of turn, after any run in progress. Rejects if it fails. */
  async runNow(name: string): Promise<void> {
    const duty = this.duties.get(name);
    if (!duty) throw new Error(`No duty is named ${name}. There are: ${[...this.duties.keys()].join(', ')}.`);
    await duty.runNow();
  }

  start(): void {
    this.isStarted = true;
    for (const duty of this.duties.values()) duty.start();
  }

  announceStop(): void {
    this.stopping.abort();
  }

  async drain(): Promise<void> {
    const stops = [...this.duties.values()].map((duty) => () => duty.stop());
    await Promise.all(
      [...stops, ...this.drainHooks].map(async (hook) => {
        try {
          await hook();
        } catch (error) {
          this.log.error({ err: error }, 'A drain hook failed');
        }
      }),
    );
  }
}
