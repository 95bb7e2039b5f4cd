import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** The data folder of an instance that is not meant to last. */
export class ScratchFolder {
  readonly path: string;

  constructor(purpose: string) {
    this.path = mkdtempSync(join(tmpdir(), `waybill-${purpose}-`));
  }

  remove(): void {
    rmSync(this.path, { recursive: true, force: true });
  }
}
