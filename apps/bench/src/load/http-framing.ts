import type { Socket } from 'node:net';

const END_OF_HEAD = Buffer.from('\r\n\r\n');
const CONTENT_LENGTH = /\r\ncontent-length: *(\d+)/i;

/**
 * Splits a connection's bytes into HTTP messages. It knows Content-Length and nothing else, because the load shares
 * its cores with what it measures, and what it spends would narrow every ratio.
 */
export function readMessages(socket: Socket, onMessage: (head: string, body: Buffer) => void): void {
  let rest: Buffer | undefined;
  socket.on('data', (chunk) => {
    rest = rest ? Buffer.concat([rest, chunk]) : chunk;
    while (rest) {
      const headEnd: number = rest.indexOf(END_OF_HEAD);
      if (headEnd === -1) return;
      const head: string = rest.toString('latin1', 0, headEnd);
      const start = headEnd + END_OF_HEAD.length;
      const end: number = start + Number(CONTENT_LENGTH.exec(head)?.[1] ?? 0);
      if (rest.length < end) return;
      const body = rest.subarray(start, end);
      rest = rest.length > end ? rest.subarray(end) : undefined;
      onMessage(head, body);
    }
  });
}
