import { Problem } from '@waybill/domain';
import type { FastifyInstance, FastifyRequest } from 'fastify';

const JSON_TYPE = /^application\/([\w.-]+\+)?json\s*(;|$)/i;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/** Routes take JSON alone, unless their own plugin replaces this parser. */
export function acceptOnlyJson(fastify: FastifyInstance): void {
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', { parseAs: 'buffer' }, (request, body: Buffer, done) => {
    // An unknown route is refused for that, whatever was sent to it.
    const parsed = body.length === 0 || request.is404 ? {} : parse(request, body);
    if (parsed instanceof Problem) done(parsed);
    else done(null, parsed);
  });
}

function parse({ headers }: FastifyRequest, body: Buffer): unknown {
  if (!JSON_TYPE.test(headers['content-type'] ?? '')) {
    return new Problem(415, 'unsupported_media_type', 'Send the body as JSON, with `Content-Type: application/json`.');
  }
  if ((headers['content-encoding'] ?? 'identity') !== 'identity') {
    return new Problem(415, 'unsupported_encoding', 'Send the body uncompressed, without a Content-Encoding.');
  }
  try {
    return JSON.parse(utf8.decode(body));
  } catch {
    return new Problem(400, 'invalid_json', 'The body is not valid JSON in UTF-8.');
  }
}
