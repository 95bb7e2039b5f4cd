// A program: takes a message from the queue, sends it, records the attempt, and acknowledges.
import { createServer } from 'node:net';
import { connect, type ConsumeMessage } from 'amqplib';
import { Pool } from 'pg';
import { CONCURRENCY, deliver } from './deliver';

const RECORD = {
  name: 'record',
  text: `with attempt as (
           insert into attempts (message_id, endpoint, started_at, duration_ms, status_code, response)
           values ($1, $2, $3, $4, $5, $6)
         )
         update messages set state = $7, attempt_count = attempt_count + 1 where id = $1`,
};

async function main(): Promise<void> {
  const { DATABASE_URL, AMQP_URL = '', QUEUE = '', PORT } = process.env;
  const pool = new Pool({ connectionString: DATABASE_URL, max: 20 });
  const channel = await (await connect(AMQP_URL, { noDelay: true })).createChannel();

  const handle = async (message: ConsumeMessage): Promise<void> => {
    const id = String(message.properties.messageId);
    const endpoint = Number(message.properties.headers?.endpoint);
    const { startedAt, durationMs, statusCode, response, ok } = await deliver(endpoint, id, message.content);
    const values = [id, endpoint, startedAt, durationMs, statusCode, response, ok ? 'delivered' : 'retrying'];
    await pool.query({ ...RECORD, values });
    if (ok) channel.ack(message);
    else channel.nack(message);
  };

  await channel.prefetch(CONCURRENCY);
  await channel.consume(QUEUE, (message) => void (message && handle(message)));
  // Listening tells the benchmark that it is ready.
  createServer().listen(Number(PORT), '127.0.0.1');
}

void main();
