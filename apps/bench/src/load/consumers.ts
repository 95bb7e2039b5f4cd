import { createServer, type Socket } from 'node:net';
import { listenOnLoopback, LOOPBACK, onCleanUp } from '@waybill/testing';
import { readMessages } from './http-framing';
import type { Tally } from './tally';

const NO_CONTENT = Buffer.from('HTTP/1.1 204 No Content\r\n\r\n');
const PATH_AT = 'POST /'.length;

/** Every endpoint of a run, on one port: endpoint 7 is `/7`. A delivery has arrived when it is answered. */
export class Consumers {
  url = '';
  /** How long an endpoint takes to answer; Infinity for never. */
  delayMs: (endpoint: number) => number = () => 0;
  /** For each endpoint that has been slow, the most requests that it held at once. */
  readonly peakConcurrency = new Map<number, number>();
  private readonly concurrency = new Map<number, number>();
  private readonly held = new Set<() => void>();

  constructor(private readonly tally: Tally) {}

  async listen(): Promise<void> {
    const sockets = new Set<Socket>();
    const server = createServer({ noDelay: true }, (socket) => {
      sockets.add(socket);
      socket.on('error', () => socket.destroy()).on('close', () => sockets.delete(socket));
      readMessages(socket, (head, body) => {
        const endpoint = parseInt(head.slice(PATH_AT, PATH_AT + 8));
        const delayMs = this.delayMs(endpoint);
        if (delayMs > 0) this.hold(socket, endpoint, body, delayMs);
        else this.answer(socket, endpoint, body);
      });
    });
    this.url = `http://${LOOPBACK}:${await listenOnLoopback(server)}`;
    onCleanUp(() => {
      server.close();
      sockets.forEach((socket) => socket.destroy());
    });
  }

  /** Makes every endpoint healthy, and answers what they hold. */
  recover(): void {
    this.delayMs = () => 0;
    this.held.forEach((answer) => answer());
  }

  private answer(socket: Socket, endpoint: number, body: Buffer): void {
    this.tally.arrive(endpoint, body);
    socket.write(NO_CONTENT);
  }

  private hold(socket: Socket, endpoint: number, body: Buffer, delayMs: number): void {
    const letGo = (): void => {
      clearTimeout(timer);
      socket.off('end', letGo).off('close', letGo);
      this.held.delete(answer);
      this.count(endpoint, -1);
    };
    const answer = (): void => {
      letGo();
      this.answer(socket, endpoint, body);
    };
    const timer = delayMs === Infinity ? undefined : setTimeout(answer, delayMs);
    socket.on('end', letGo).on('close', letGo);
    this.held.add(answer);
    this.count(endpoint, 1);
  }

  private count(endpoint: number, change: number): void {
    this.concurrency.set(endpoint, (this.concurrency.get(endpoint) ?? 0) + change);
    if (change < 0) return;
    // After all the sockets that are ready: one that was closed before this request was sent may be read after it.
    setImmediate(() => {
      const now = this.concurrency.get(endpoint) ?? 0;
      this.peakConcurrency.set(endpoint, Math.max(now, this.peakConcurrency.get(endpoint) ?? 0));
    });
  }
}
