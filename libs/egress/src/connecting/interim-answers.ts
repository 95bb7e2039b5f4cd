import type { Readable } from 'node:stream';

const SAMPLE = 'HTTP/1.1 100';
/** Any 1xx but 101, after which no HTTP follows. */
const INTERIM = /^HTTP\/1\.\d 1(?!01)\d\d/;
const END_OF_HEAD = '\r\n\r\n';

/**
 * Drops the 1xx answers that come before a request's real one. A client must take them even unasked (RFC 9110,
 * section 15.2), but undici ends the connection at a `100 Continue`, and a delivered message would be sent again.
 */
export class InterimAnswers {
  private awaitingFinal = false;
  private held?: Buffer;

  constructor(private readonly maxHeadBytes: number) {}

  /** Call it for each request. */
  expect(): void {
    this.awaitingFinal = true;
  }

  /** Call it before undici has the socket: its listener then runs after this one, and reads only what is put back. */
  dropFrom(socket: Readable): void {
    this.held = undefined;
    socket.on('readable', () => {
      const chunk = this.awaitingFinal ? (socket.read() as Buffer | null) : null;
      if (chunk === null) return;
      const rest = withoutInterim(this.held ? Buffer.concat([this.held, chunk]) : chunk);
      this.awaitingFinal = mayBeInterim(rest) && rest.length <= this.maxHeadBytes;
      this.held = this.awaitingFinal ? rest : undefined;
      if (!this.awaitingFinal) socket.unshift(rest);
    });
  }
}

function withoutInterim(bytes: Buffer): Buffer {
  let rest = bytes;
  while (mayBeInterim(rest) && rest.includes(END_OF_HEAD)) {
    rest = rest.subarray(rest.indexOf(END_OF_HEAD) + END_OF_HEAD.length);
  }
  return rest;
}

/** True also where too few bytes have come to tell. */
function mayBeInterim(bytes: Buffer): boolean {
  const start = bytes.toString('latin1', 0, SAMPLE.length);
  return INTERIM.test(start + SAMPLE.slice(start.length));
}
