import { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import type { PGlite } from '@electric-sql/pglite' with { 'resolution-mode': 'import' };

/**
 * What pg takes for a socket, leading straight into PGlite. There is no address that anything else could reach.
 * pg writes whole protocol messages, so they need no framing.
 */
export class InProcessSocket extends Duplex {
  constructor(private readonly pglite: PGlite) {
    super();
  }

  setNoDelay(): void {}
  ref(): void {}
  unref(): void {}

  connect(): void {
    // All connections are the same session, so a transaction that the last one left open would carry over.
    const reset = this.pglite.isInTransaction() ? this.pglite.exec('rollback') : Promise.resolve();
    reset.then(
      () => this.emit('connect'),
      (error: Error) => this.destroy(error),
    );
  }

  override _writev(writes: { chunk: Buffer }[], done: (error?: Error) => void): void {
    this.exchange(Buffer.concat(writes.map(({ chunk }) => chunk))).then(() => done(), done);
  }

  override _read(): void {}

  override _final(done: () => void): void {
    done();
    this.destroy();
  }

  private async exchange(request: Buffer): Promise<void> {
    const answer: Buffer[] = [];
    await this.pglite.execProtocolRawStream(request, { onRawData: (bytes) => answer.push(Buffer.from(bytes)) });
    // PGlite runs on this thread. Without a turn of the event loop, a run of queries would shut out all I/O.
    await setImmediate();
    if (answer.length > 0) this.push(Buffer.concat(answer));
  }
}
