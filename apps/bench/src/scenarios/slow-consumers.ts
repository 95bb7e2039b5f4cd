import { flood } from '../load/drive';
import { highest, type Scenario, type Trial } from '../running/scenario';
import { THROUGHPUT } from '../running/testbed';
import { CONCURRENCY_LIMIT, keepsTheLimit, recover, startWithTwoWorkers, staysSmall } from './isolation';

const DELAY_MS = 500;
const LOWEST_PEAK = 'Peak concurrency of the worst-served endpoint';

const slow: Trial = {
  name: 'Two workers, 200 endpoints take 500 ms',
  pipeline: 'waybill',
  seconds: 8,
  rounds: 1,
  async measure(run) {
    const endpoints = run.size(200);
    const testbed = await startWithTwoWorkers(run, endpoints);
    const { consumers, tally } = testbed;
    consumers.delayMs = () => DELAY_MS;

    // As many as the endpoints can take in the time, at their full concurrency.
    const events = (endpoints * CONCURRENCY_LIMIT * run.seconds * 1000) / DELAY_MS;
    const startMs = performance.now();
    await flood(testbed.sender(), { events });
    await testbed.verify();
    const elapsedMs = tally.lastArrivalMs - startMs;
    return {
      [LOWEST_PEAK]: Math.min(...consumers.peakConcurrency.values()),
      'Mean concurrency of an endpoint': (events * DELAY_MS) / elapsedMs / endpoints,
      [THROUGHPUT]: events / (elapsedMs / 1000),
      ...(await recover(testbed)),
    };
  },
};

export const slowConsumers: Scenario = {
  name: 'slow-consumers',
  summary: 'Whether 200 endpoints that each take 500 ms all get their 10 requests at once.',
  trials: [slow],
  headline: THROUGHPUT,
  targets: [
    { name: LOWEST_PEAK, value: highest(LOWEST_PEAK, slow), bound: 'at least', limit: CONCURRENCY_LIMIT },
    keepsTheLimit(slow),
    staysSmall(slow),
  ],
};
