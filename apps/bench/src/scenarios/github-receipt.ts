import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { LOOPBACK } from '@waybill/testing';
import { Connections } from '../load/connections';
import { flood, pace, type Send } from '../load/drive';
import { githubExamples } from '../load/payloads';
import { startProgram } from '../pipelines/peers';
import { startWaybill } from '../pipelines/waybill';
import { percentile } from '../report/statistics';
import type { NodeProcess } from '../rig/node-process';
import { queryNumber } from '../rig/servers';
import { watchCpu } from '../rig/usage';
import { type Figures, ratio, type Run, type Scenario, type Trial } from '../running/scenario';
import { P50, P99, Testbed } from '../running/testbed';

const RATE = 500;
const PEAK = 'Peak requests/s';
const secret = randomBytes(20).toString('hex');

async function measureReceipt(run: Run, receiver: NodeProcess, databaseUrl: string): Promise<Figures> {
  const connections = new Connections(receiver.port);
  const requests = githubExamples().map(({ type, body }) => ({
    body,
    head:
      `POST /in/github HTTP/1.1\r\nhost: ${LOOPBACK}\r\ncontent-type: application/json\r\ncontent-length: ${body.length}\r\n` +
      `x-github-event: ${type}\r\nx-hub-signature-256: sha256=${createHmac('sha256', secret).update(body).digest('hex')}\r\n`,
  }));
  const latenciesMs: number[] = [];
  let sent = 0;
  let refused = 0;
  const send: Send = async (dueMs) => {
    const { head, body } = requests[sent++ % requests.length] as (typeof requests)[number];
    if ((await connections.send(`${head}x-github-delivery: ${randomUUID()}\r\n\r\n`, body)) !== 200) refused += 1;
    latenciesMs.push(performance.now() - dueMs);
  };

  const rate = run.rate ?? RATE;
  await flood(send, { seconds: run.warmUpSeconds });
  await pace(send, { rate, seconds: run.warmUpSeconds / 3 });
  latenciesMs.length = 0;
  await pace(send, { rate, seconds: run.seconds });
  const sorted = latenciesMs.splice(0).sort((a, b) => a - b);

  const cpu = watchCpu([receiver, ...run.servers.processes()]);
  const startMs = performance.now();
  await flood(send, { seconds: run.seconds });
  const figures = {
    [PEAK]: latenciesMs.length / ((performance.now() - startMs) / 1000),
    [P50]: percentile(sorted, 50),
    [P99]: percentile(sorted, 99),
    ...Object.fromEntries(
      [...cpu()].map(([name, ms]) => [`CPU µs a request: ${name}`, (ms * 1000) / latenciesMs.length]),
    ),
  };
  const stored = await queryNumber(databaseUrl, 'select count(*) from events');
  if (refused > 0 || stored !== sent)
    throw new Error(`Of ${sent} requests, ${refused} were refused and ${stored} stored.`);
  return figures;
}

const waybill: Trial = {
  name: "Waybill's receiver",
  pipeline: 'waybill',
  seconds: 3,
  rounds: 3,
  async measure(run) {
    const { post, receiver, workers, databaseUrl } = (await Testbed.start(run, startWaybill, { accounts: 1 })).pipeline;
    // Each event still becomes a message, but nothing is sent, as the bare handler sends nothing.
    await Promise.all(workers.map((worker) => worker.stop()));
    await post('/v1/sources', { id: 'github', account: 'a0', provider: 'github', secrets: [secret] });
    return measureReceipt(run, receiver, databaseUrl);
  },
};

const bare: Trial = {
  ...waybill,
  name: 'Bare Fastify handler',
  pipeline: 'bare-handler',
  async measure(run) {
    const url = await run.servers.freshDatabase();
    return measureReceipt(
      run,
      await startProgram(run, 'receiver', 'peers/bare-handler', { DATABASE_URL: url, SECRET: secret }),
      url,
    );
  },
};

export const githubReceipt: Scenario = {
  name: 'github-receipt',
  summary: `Verifying and storing GitHub's payloads: the peak rate, and the time to answer at ${RATE} a second.`,
  trials: [waybill, bare],
  headline: PEAK,
  targets: [
    { name: "p99 over the bare handler's", value: ratio(P99, waybill, bare), bound: 'under', limit: 10 },
    { name: "Peak rate over the bare handler's", value: ratio(PEAK, waybill, bare), bound: 'above', limit: 1 },
  ],
};
