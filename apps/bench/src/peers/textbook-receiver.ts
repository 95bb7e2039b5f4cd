// A program: one transaction for each event, then a confirmed message on a quorum queue for each of its endpoints.
import { connect } from 'amqplib';
import { Pool } from 'pg';
import { serveIntake } from './intake';

// One prepared statement, so that the transaction takes one round trip.
const STORE = {
  name: 'store',
  text: `with event as (
           insert into events (account, type, idempotency_key, payload) values ($1, $2, $3, $4)
           on conflict (account, idempotency_key) do nothing returning id
         )
         insert into messages (event_id, endpoint) select id, unnest($5::int[]) from event returning id, endpoint`,
};

async function main(): Promise<void> {
  const { DATABASE_URL, AMQP_URL = '', QUEUE = '' } = process.env;
  const pool = new Pool({ connectionString: DATABASE_URL, max: 20 });
  const channel = await (await connect(AMQP_URL, { noDelay: true })).createConfirmChannel();
  await channel.assertQueue(QUEUE, { durable: true, arguments: { 'x-queue-type': 'quorum' } });

  // The message carries the payload, which spares the worker a read.
  const enqueue = (messageId: string, endpoint: number, body: Buffer): Promise<void> =>
    new Promise((resolve, reject) => {
      channel.sendToQueue(QUEUE, body, { persistent: true, messageId, headers: { endpoint } }, (error: Error | null) =>
        error ? reject(error) : resolve(),
      );
    });

  await serveIntake(async ({ account, type, idempotencyKey, body, endpoints }) => {
    const values = [account, type, idempotencyKey, body, endpoints];
    const { rows } = await pool.query<{ id: string; endpoint: number }>({ ...STORE, values });
    await Promise.all(rows.map(({ id, endpoint }) => enqueue(id, endpoint, body)));
    return { duplicate: rows.length === 0, messages: rows };
  });
}

void main();
