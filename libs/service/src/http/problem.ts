import { STATUS_CODES } from 'node:http';
import { HttpException } from '@nestjs/common';
import { Problem } from '@waybill/domain';
import { isDatabaseUnavailable } from '@waybill/ledger';
import type { FastifyReply } from 'fastify';
import type { Log } from '../logs/log';

export const PROBLEM_TYPE = 'application/problem+json';

// Fastify's own messages quote the URL and headers, which may hold a secret.
const FASTIFY_REFUSALS: Record<string, [status: number, code: string, detail: string]> = {
  FST_ERR_BAD_URL: [400, 'invalid_url', 'The path is not valid percent-encoded UTF-8.'],
  FST_ERR_MAX_PARAM_LENGTH: [414, 'uri_too_long', 'A part of the path is too long.'],
  FST_ERR_CTP_BODY_TOO_LARGE: [413, 'payload_too_large', 'The body is larger than this route accepts.'],
  FST_ERR_CTP_INVALID_MEDIA_TYPE: [
    415,
    'unsupported_media_type',
    'Send a valid Content-Type, such as application/json.',
  ],
  FST_ERR_CTP_INVALID_CONTENT_LENGTH: [400, 'invalid_request', 'The body is not as long as its Content-Length says.'],
};

export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof HttpException && error.getStatus() < 500) return ofStatus(error.getStatus(), error.message);

  const { code, statusCode } = Object(error) as { code?: string; statusCode?: number };
  const refusal = code === undefined ? undefined : FASTIFY_REFUSALS[code];
  if (refusal) return new Problem(...refusal);
  // Fastify and its plugins mark the caller's faults so, an upload that was cut short among them.
  if (statusCode !== undefined && statusCode >= 400 && statusCode < 500) return ofStatus(statusCode);

  if (isDatabaseUnavailable(error)) {
    const headers = { 'retry-after': '5' };
    return new Problem(503, 'database_unavailable', 'The database is unavailable. Try again shortly.', { headers });
  }
  return new Problem(500, 'internal_error', 'Waybill failed to answer this request. Its log has the cause.');
}

export function problemDocument({ status, code, detail, extra }: Problem): Buffer {
  const document = { ...extra.fields, type: 'about:blank', title: STATUS_CODES[status], status, code, detail };
  return Buffer.from(JSON.stringify(document));
}

/** Answers any error with a problem document, and logs those that are Waybill's own fault. */
export function sendProblem(reply: FastifyReply, error: unknown, log: Log): void {
  const problem = toProblem(error);
  if (problem.status === 500) {
    const { method, routeOptions } = reply.request;
    log.error({ err: error, method, route: routeOptions.url }, 'A request failed');
  }
  if (reply.raw.headersSent) {
    // Too late for a status. Breaking the connection keeps the caller from taking half an answer for a whole one.
    if (!reply.raw.writableEnded) reply.raw.destroy();
    return;
  }
  void reply
    .code(problem.status)
    .removeHeader('content-disposition')
    .headers({ ...problem.extra.headers, 'content-type': PROBLEM_TYPE })
    .send(problemDocument(problem));
}

function ofStatus(status: number, detail?: string): Problem {
  const title = STATUS_CODES[status] ?? 'Refused';
  return new Problem(status, title.toLowerCase().replaceAll(/\W+/g, '_'), detail ?? `${title}.`);
}
