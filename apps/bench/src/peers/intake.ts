import { timingSafeEqual } from 'node:crypto';
import fastify, { type FastifyInstance } from 'fastify';

export interface Publication {
  account: string;
  type: string;
  idempotencyKey: string;
  body: Buffer;
  endpoints: number[];
}

export const HOST = '127.0.0.1';

/** A Fastify that keeps bodies as bytes, and logs nothing. */
export function rawBodyServer(): FastifyInstance {
  const server = fastify({ bodyLimit: 25 * 1024 * 1024 });
  server.addContentTypeParser('application/json', { parseAs: 'buffer' }, (_, body, done) => done(null, body));
  return server;
}

/** The peers' publishing route. Their key and subscriptions are in memory, which spares them any look-up. */
export async function serveIntake(accept: (publication: Publication) => Promise<object> | object): Promise<void> {
  const expected = Buffer.from(`Bearer ${process.env.KEY}`);
  const fanOut = Number(process.env.FAN_OUT);
  const server = rawBodyServer();
  server.post<{ Params: { account: string; type: string }; Headers: { 'idempotency-key': string }; Body: Buffer }>(
    '/v1/publish/:account/:type',
    async ({ params: { account, type }, headers, body }, reply) => {
      const given = Buffer.from(headers.authorization ?? '');
      if (given.length !== expected.length || !timingSafeEqual(given, expected)) return reply.code(401).send();
      const endpoints = Array.from({ length: fanOut }, (_, index) => Number(account.slice(1)) * fanOut + index);
      reply.code(202);
      return accept({ account, type, idempotencyKey: headers['idempotency-key'], body, endpoints });
    },
  );
  await server.listen({ host: HOST, port: Number(process.env.PORT) });
}
