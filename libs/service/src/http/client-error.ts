import { STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';
import { Problem } from '@waybill/domain';
import { PROBLEM_TYPE, problemDocument } from './problem';

const MALFORMED = new Problem(400, 'invalid_request', 'The request is not valid HTTP/1.1.');
const BY_CODE: Record<string, Problem> = {
  ERR_HTTP_REQUEST_TIMEOUT: new Problem(408, 'request_timeout', 'The request took too long to arrive. Send it again.'),
  HPE_HEADER_OVERFLOW: new Problem(431, 'headers_too_large', 'The URL and headers together are too large.'),
};

/** Answers what Node refuses before there is a request to route. */
export function answerClientError({ code }: { code: string }, socket: Socket): void {
  if (socket.writable) {
    const problem = BY_CODE[code] ?? MALFORMED;
    const document = problemDocument(problem);
    socket.write(
      `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}\r\nconnection: close\r\n` +
        `content-type: ${PROBLEM_TYPE}\r\ncontent-length: ${document.length}\r\n\r\n${document.toString()}`,
    );
  }
  socket.destroy();
}
