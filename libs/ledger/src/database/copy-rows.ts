import { type Pool, Query } from 'pg';

export type RawRow = (Buffer | null)[];

/** The signature, flags and empty extension that open the binary format. */
const HEADER_BYTES = 19;

/**
 * Runs a `select`, which can have no parameters, and gives each value as the server's own bytes. The driver reads all
 * other results as text, where a `bytea` is twice its size and has to be decoded.
 */
export function copyRows(pool: Pool, select: string): Promise<RawRow[]> {
  const copy = new CopyOut(`copy (${select}) to stdout (format binary)`);
  // The pool resolves once a query object has ended, though its types say that it returns the object.
  return Promise.resolve(pool.query(copy)).then(() => copy.copied);
}

class CopyOut extends Query {
  // Not `rows`, which is an option of the driver's.
  readonly copied: RawRow[] = [];
  private headerBytes = HEADER_BYTES;

  /** The protocol sends one message for each row, and a last one that counts -1 fields. */
  handleCopyData({ chunk }: { chunk: Buffer }): void {
    const fields = chunk.readInt16BE(this.headerBytes);
    let at = this.headerBytes + 2;
    this.headerBytes = 0;
    if (fields === -1) return;

    const row: RawRow = [];
    while (row.length < fields) {
      const bytes = chunk.readInt32BE(at);
      at += 4;
      // A copy, since the driver reuses the chunk's memory.
      row.push(bytes === -1 ? null : Buffer.from(chunk.subarray(at, (at += bytes))));
    }
    this.copied.push(row);
  }
}
