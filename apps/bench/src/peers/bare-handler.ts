// A program: the least that receives GitHub's webhooks durably. It verifies the signature and inserts one row.
import { createHmac, timingSafeEqual } from 'node:crypto';
import { Pool } from 'pg';
import { HOST, rawBodyServer } from './intake';

const INSERT = { name: 'insert', text: 'insert into events values ($1, $2, $3) on conflict do nothing' };

async function main(): Promise<void> {
  const { DATABASE_URL, SECRET = '', PORT } = process.env;
  const pool = new Pool({ connectionString: DATABASE_URL, max: 20 });
  await pool.query('create table events (delivery text primary key, type text not null, payload bytea not null)');

  const server = rawBodyServer();
  server.post<{ Body: Buffer }>('/in/github', async ({ headers, body }, reply) => {
    const expected = Buffer.from(`sha256=${createHmac('sha256', SECRET).update(body).digest('hex')}`);
    const given = Buffer.from(String(headers['x-hub-signature-256']));
    if (given.length !== expected.length || !timingSafeEqual(given, expected)) return reply.code(401).send();
    await pool.query({ ...INSERT, values: [headers['x-github-delivery'], headers['x-github-event'], body] });
    return { ok: true };
  });
  await server.listen({ host: HOST, port: Number(PORT) });
}

void main();
