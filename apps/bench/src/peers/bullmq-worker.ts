// A program: sends each job, and returns the attempt, which BullMQ stores as it completes the job.
import { createServer } from 'node:net';
import { Worker } from 'bullmq';
import { type Attempt, CONCURRENCY, deliver } from './deliver';

const HOST = '127.0.0.1';

const worker = new Worker<{ endpoint: number; payload: string }, Attempt>(
  'deliveries',
  async ({ id = '', data }) => {
    const attempt = await deliver(data.endpoint, id, data.payload);
    if (!attempt.ok) throw new Error(JSON.stringify(attempt));
    return attempt;
  },
  {
    connection: { host: HOST, port: Number(process.env.REDIS_PORT), enableAutoPipelining: true },
    concurrency: CONCURRENCY,
  },
);

// Listening tells the benchmark that it is ready.
void worker.waitUntilReady().then(() => createServer().listen(Number(process.env.PORT), HOST));
