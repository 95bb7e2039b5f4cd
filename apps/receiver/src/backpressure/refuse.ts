import type { Problem } from '@waybill/domain';
import { type Log, sendProblem } from '@waybill/service';
import type { FastifyReply } from 'fastify';

/** Answers with a problem, perhaps while the body is still arriving. */
export function refuse(reply: FastifyReply, problem: Problem, log: Log): void {
  const { raw: request } = reply.request;
  // Closing a socket that has unread bytes resets it, and the caller would see that instead of the answer.
  if (!request.complete && !reply.raw.shouldKeepAlive) {
    reply.raw.shouldKeepAlive = true;
    request.once('end', () => request.socket.end());
  }
  sendProblem(reply, problem, log);
}
