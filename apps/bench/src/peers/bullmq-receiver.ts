// A program: one job for each of an event's endpoints.
import { Queue } from 'bullmq';
import { HOST, serveIntake } from './intake';

async function main(): Promise<void> {
  const queue = new Queue('deliveries', {
    connection: { host: HOST, port: Number(process.env.REDIS_PORT), enableAutoPipelining: true },
    // Finished jobs are kept: they are the record of the event and its attempt, and their ids refuse a repeated key.
    defaultJobOptions: { attempts: 10, backoff: { type: 'exponential', delay: 5000 } },
  });
  await queue.waitUntilReady();

  await serveIntake(async ({ type, idempotencyKey, body, endpoints }) => {
    const payload = body.toString();
    const jobs = endpoints.map((endpoint) => ({
      name: type,
      data: { endpoint, payload },
      opts: { jobId: `${endpoint}-${idempotencyKey}` },
    }));
    const added = await Promise.all(jobs.map(({ name, data, opts }) => queue.add(name, data, opts)));
    return { messages: added.map(({ id }) => id) };
  });
}

void main();
