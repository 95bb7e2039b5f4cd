import { type ChildProcess, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { BIN } from '../serving/bin';
import { ScratchFolder } from '../serving/scratch-folder';

export type LogLine = Record<string, unknown>;

/** An embedded Waybill in a process of its own, so that the drill can read its log and kill it. */
export class Throwaway {
  readonly key = randomBytes(24).toString('hex');
  readonly log: LogLine[] = [];
  url = 'http://127.0.0.1:0';
  private readonly folder = new ScratchFolder('drill');
  private child?: ChildProcess;

  /** Also starts it again, on the same port and data. */
  start(): Promise<void> {
    // Nothing else is inherited, so that this shell's DATABASE_URL or alert URL is never drilled by accident.
    const env = {
      WAYBILL_DATA_DIR: this.folder.path,
      WAYBILL_PORT: new URL(this.url).port,
      WAYBILL_OPERATOR_KEY: this.key,
      WAYBILL_STATUS_INTERVAL: '1s',
    };
    const child = (this.child = spawn(process.execPath, [BIN, 'start'], { env, stdio: ['ignore', 'pipe', 'pipe'] }));
    let complaint = '';
    child.stderr.on('data', (chunk: Buffer) => (complaint += chunk.toString()));
    return new Promise((resolve, reject) => {
      child.on('error', reject);
      child.on('close', () => reject(new Error(`The throwaway instance ended. ${complaint}`.trim())));
      createInterface(child.stdout).on('line', (text) => {
        // A kill can cut the last line short.
        const line = text.startsWith('{') && text.endsWith('}') ? (JSON.parse(text) as LogLine) : {};
        this.log.push(line);
        if (line.msg !== 'Waybill is listening') return;
        this.url = String(line.url);
        resolve();
      });
    });
  }

  async kill(): Promise<void> {
    const { child } = this;
    if (child?.kill('SIGKILL')) await once(child, 'close');
  }

  async remove(): Promise<void> {
    await this.kill();
    this.folder.remove();
  }
}
