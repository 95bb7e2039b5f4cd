import { setTimeout } from 'node:timers/promises';
import { listPartitions } from '@waybill/ledger';
import { connectDatabase, until } from '@waybill/testing';
import { pace, type Send } from '../load/drive';
import { startWaybill } from '../pipelines/waybill';
import { highest, type Scenario, type Trial } from '../running/scenario';
import { P99, REFUSED, Testbed } from '../running/testbed';
import { databaseWithHistory, HISTORY_DAYS, PAYLOAD_DAYS } from '../seeds/history';

const RATE = 1000;
const FAILED_READS = 'Failed reads';

const dropping: Trial = {
  name: 'Waybill, dropping a day',
  pipeline: 'waybill',
  seconds: 4,
  rounds: 1,
  async measure(run) {
    const databaseUrl = await databaseWithHistory(run, 10_000_000);
    const testbed = await Testbed.start(run, (_, layout) => startWaybill(run, layout, { databaseUrl }));
    const { pipeline, tally } = testbed;
    const db = await connectDatabase(databaseUrl);
    const partitions = await listPartitions(db);
    const oldest = partitions.filter((it) => it === partitions.find(({ table }) => table === it.table));
    await testbed.warmUp();
    await pipeline.monitor.stop();

    const reads = { made: 0, failed: 0 };
    const read: Send = async () => {
      const path = ['/v1/attempts?errorClass=tls', '/v1/messages', '/v1/events?account=quiet'][reads.made++ % 3] ?? '';
      const response = await pipeline.api.get(path).catch(() => undefined);
      if (response?.status !== 200) reads.failed += 1;
    };
    const first = tally.events;
    const done = new AbortController();
    const load = Promise.all([
      pace(testbed.sender(), { rate: run.rate ?? RATE, seconds: Infinity, signal: done.signal }),
      pace(read, { rate: 10, seconds: Infinity, signal: done.signal }),
    ]);

    const startMs = performance.now();
    let droppedMs: number;
    try {
      // Retentions one day shorter do to the oldest day what midnight would.
      await pipeline.startService('monitor', 'second monitor', {
        WAYBILL_ATTEMPT_RETENTION: `${HISTORY_DAYS - 1}d`,
        WAYBILL_PAYLOAD_RETENTION: `${PAYLOAD_DAYS - 1}d`,
      });
      const isGone = async (): Promise<boolean> =>
        !(await listPartitions(db)).some((it) => oldest.some(({ name }) => name === it.name));
      await until(isGone, { timeoutMs: 180_000, intervalMs: 250 });
      droppedMs = performance.now();
      await setTimeout(run.seconds * 1000);
    } finally {
      done.abort();
      await load;
    }
    await testbed.verify();
    return {
      "From the monitor's start until the day was gone, s": (droppedMs - startMs) / 1000,
      'Events meanwhile': tally.events - first,
      ...testbed.latencyFigures([first, tally.events]),
      'Reads meanwhile': reads.made,
      [FAILED_READS]: reads.failed,
    };
  },
};

export const dropDay: Scenario = {
  name: 'drop-day',
  summary: `Retention drops the oldest day of 10 million attempts, under ${RATE} events and 10 reads a second.`,
  trials: [dropping],
  headline: P99,
  targets: [REFUSED, FAILED_READS].map((name) => ({
    name,
    value: highest(name, dropping),
    bound: 'at most',
    limit: 0,
  })),
};
