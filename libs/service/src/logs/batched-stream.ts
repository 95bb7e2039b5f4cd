import type { DestinationStream } from 'pino';

const MAX_WAIT_MS = 50;
const MAX_BATCH_LENGTH = 64 * 1024;

/** Joins lines into few writes. Unlike pino's own periodic flush, it keeps no timer while nothing is logged. */
export class BatchedStream implements DestinationStream {
  private batch = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly destination: DestinationStream) {}

  write(line: string): void {
    this.batch += line;
    if (this.batch.length >= MAX_BATCH_LENGTH) this.writeBatch();
    else this.timer ??= setTimeout(() => this.writeBatch(), MAX_WAIT_MS).unref();
  }

  writeBatch(): void {
    const { batch } = this;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.batch = '';
    if (batch) this.destination.write(batch);
  }
}
