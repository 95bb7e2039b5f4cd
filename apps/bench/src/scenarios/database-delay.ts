import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from 'pg';
import { startProgram } from '../pipelines/peers';
import { startWaybill } from '../pipelines/waybill';
import { spreadOf } from '../report/statistics';
import { query } from '../rig/servers';
import { ratio, type Scenario, type Trial } from '../running/scenario';
import { Testbed, THROUGHPUT } from '../running/testbed';
import { baseline, SHORT_RUNS } from './throughput';

const PROBES = 100;

function throughProxy(name: string, delayMs: number): Trial {
  return {
    ...SHORT_RUNS,
    name,
    pipeline: 'waybill',
    async measure(run) {
      const direct = new URL(await run.servers.freshDatabase());
      const proxy = await startProgram(run, 'proxy', 'rig/delay-proxy', {
        TARGET_PORT: direct.port,
        DELAY_MS: String(delayMs),
      });
      const databaseUrl = Object.assign(new URL(direct), { port: proxy.port }).href;

      const before = await timeStatements(direct.href);
      // With no siblings required, PostgreSQL waits this long before every flush of its log, as for a slower disk.
      const alter = `alter database ${direct.pathname.slice(1)}`;
      await query(direct.href, `${alter} set commit_delay = ${delayMs * 1000}; ${alter} set commit_siblings = 0`);
      const after = await timeStatements(databaseUrl);

      const testbed = await Testbed.start(run, (_, layout) => startWaybill(run, layout, { databaseUrl }));
      testbed.pipeline.stores.push(proxy);
      const figures = await testbed.measureThroughput();
      await Promise.all(testbed.pipeline.services.map((service) => service.stop()));
      await proxy.stop();
      return {
        ...figures,
        'Added to a read when idle, ms': after.readMs - before.readMs,
        'Added to a write and its commit when idle, ms': after.writeMs - before.writeMs,
        'Mean hold in the proxy over the run, ms': Number(readFileSync(join(run.folder, 'proxy.log'), 'utf8')),
      };
    },
  };
}

async function timeStatements(url: string): Promise<{ readMs: number; writeMs: number }> {
  const client = new Client(url);
  const medianMs = async (statement: string): Promise<number> => {
    const timesMs: number[] = [];
    while (timesMs.length < PROBES) {
      const startMs = performance.now();
      await client.query(statement);
      timesMs.push(performance.now() - startMs);
    }
    return spreadOf(timesMs).median;
  };
  await client.connect();
  await client.query('create table probes ()');
  const times = { readMs: await medianMs('select 1'), writeMs: await medianMs('insert into probes default values') };
  await client.query('drop table probes');
  await client.end();
  return times;
}

const undelayed = throughProxy('Waybill, proxy with no delay', 0);
const delayed = throughProxy('Waybill, 1 ms away', 1);

export const databaseDelay: Scenario = {
  name: 'database-delay',
  summary: 'Throughput with 1 ms added to each database round trip by a proxy, and 1 ms more to each commit.',
  trials: [baseline, undelayed, delayed],
  headline: THROUGHPUT,
  targets: [
    {
      name: 'Throughput over that with no proxy',
      value: ratio(THROUGHPUT, delayed, baseline),
      bound: 'at least',
      limit: 0.6,
    },
    {
      name: 'Throughput over that through the proxy alone',
      value: ratio(THROUGHPUT, delayed, undelayed),
      bound: 'at least',
      limit: 0.6,
    },
  ],
};
