import { Problem } from '@waybill/domain';
import { DATABASE_TIMEOUT } from './in-time';

export interface Waiting<Item, Result> {
  item: Item;
  weight: number;
  resolve: (result: Result) => void;
  reject: (error: unknown) => void;
}

/** Runs one batch at a time. What arrives meanwhile forms the next, so batches grow with load and nothing waits idly. */
export class Batcher<Item, Result> {
  private readonly queue: Waiting<Item, Result>[] = [];
  private isRunning = false;

  constructor(
    /** Settles each of the batch. If it throws, those not yet settled get the error. */
    private readonly run: (batch: Waiting<Item, Result>[]) => Promise<void>,
    private readonly maxWeight = Infinity,
  ) {}

  add(item: Item, weight = 1): Promise<Result> {
    if (!this.isRunning) {
      this.isRunning = true;
      // Lets the other sockets that are already readable join the first batch.
      setImmediate(() => void this.drain());
    }
    return new Promise((resolve, reject) => this.queue.push({ item, weight, resolve, reject }));
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      const batch = this.queue.splice(0, countWithin(this.queue, this.maxWeight));
      try {
        await this.run(batch);
      } catch (error) {
        // Behind a hung database each batch in the queue would wait out the whole timeout in turn.
        const behind = error instanceof Problem && error.code === DATABASE_TIMEOUT ? this.queue.splice(0) : [];
        for (const { reject } of [...batch, ...behind]) reject(error);
      }
    }
    this.isRunning = false;
  }
}

/** How many from the front fit in a batch. The first always does. */
export function countWithin(queue: readonly { weight: number }[], maxWeight: number): number {
  let total = 0;
  const firstOver = queue.findIndex(({ weight }) => (total += weight) > maxWeight);
  return firstOver === -1 ? queue.length : Math.max(firstOver, 1);
}
