import { startWaybill, type Waybill } from '../pipelines/waybill';
import { memoryMb } from '../rig/usage';
import { type Figures, highest, type Run, type Target, type Trial } from '../running/scenario';
import { Testbed } from '../running/testbed';

export const CONCURRENCY_LIMIT = 10;
export const HEALTHY = 95;
export const RATE = 200;
const PEAK_CONCURRENCY = 'Most requests that one slow endpoint held';
const WORKER_MEMORY = 'Peak memory of a worker, MB';

export async function startWithTwoWorkers(run: Run, accounts: number): Promise<Testbed<Waybill>> {
  const testbed = await Testbed.start(run, (_, layout) => startWaybill(run, layout, { workers: 2 }), { accounts });
  await testbed.warmUp();
  return testbed;
}

/** The latency of the first 95 endpoints, which answer at once. */
export async function measureHealthy(run: Run, testbed: Testbed<Waybill>): Promise<Figures> {
  await testbed.pace(run.rate ?? RATE, run.warmUpSeconds / 2, [0, HEALTHY]);
  const { span } = await testbed.pace(run.rate ?? RATE, run.seconds, [0, HEALTHY]);
  // Time for the last of them to arrive before the trouble is ended.
  await testbed.pace(run.rate ?? RATE, run.warmUpSeconds / 6, [0, HEALTHY]);
  return testbed.latencyFigures(span);
}

/** Ends the trouble, checks that everything arrives, and gives the figures that every case has. */
export async function recover(testbed: Testbed<Waybill>): Promise<Figures> {
  const { consumers, pipeline, tally } = testbed;
  consumers.recover();
  await testbed.verify();
  if (tally.refused > 0) throw new Error(`${tally.refused} events were refused.`);
  return {
    ...(consumers.peakConcurrency.size > 0 && { [PEAK_CONCURRENCY]: Math.max(...consumers.peakConcurrency.values()) }),
    [WORKER_MEMORY]: Math.max(...pipeline.workers.map((worker) => memoryMb(worker, 'VmHWM'))),
  };
}

export function staysSmall(trial: Trial): Target {
  return { name: WORKER_MEMORY, value: highest(WORKER_MEMORY, trial), bound: 'under', limit: 500 };
}

export function keepsTheLimit(trial: Trial): Target {
  return {
    name: PEAK_CONCURRENCY,
    value: highest(PEAK_CONCURRENCY, trial),
    bound: 'at most',
    limit: CONCURRENCY_LIMIT,
  };
}

export const undisturbed: Trial = {
  name: 'Two workers, all healthy',
  pipeline: 'waybill',
  seconds: 10,
  rounds: 1,
  async measure(run) {
    const testbed = await startWithTwoWorkers(run, 100);
    return { ...(await measureHealthy(run, testbed)), ...(await recover(testbed)) };
  },
};
