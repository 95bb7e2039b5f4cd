import type { Span } from '../load/tally';
import { percentile } from '../report/statistics';
import { highest, type Scenario, type Trial } from '../running/scenario';
import { keepsTheLimit, recover, startWithTwoWorkers, staysSmall } from './isolation';

const BEFORE = 'Healthy p99 before, ms';
const AFTER = 'Healthy p99 from ten seconds on, ms';
const LONGEST = 'Longest wait of a healthy event, ms';

const isHealthy = (endpoint: number): boolean => endpoint % 2 === 0;

const hanging: Trial = {
  name: 'Two workers, 400 of 800 hang',
  pipeline: 'waybill',
  seconds: 10,
  rounds: 1,
  async measure(run) {
    const endpoints = run.size(800);
    // An event a second for each, so that all 400 hang within the first.
    const rate = run.rate ?? endpoints;
    const testbed = await startWithTwoWorkers(run, endpoints);
    const { consumers, tally } = testbed;
    await testbed.pace(rate, run.warmUpSeconds / 2);
    const before = await testbed.pace(rate, run.seconds / 2);

    tally.mayRepeat = (endpoint) => !isHealthy(endpoint);
    consumers.delayMs = (endpoint) => (isHealthy(endpoint) ? 0 : Infinity);
    const onset = await testbed.pace(rate, run.seconds);
    const after = await testbed.pace(rate, run.seconds);
    // Time for the last of them to arrive before the hanging ends.
    await testbed.pace(rate, run.warmUpSeconds / 3);

    const healthy = (span: Span, percent: number): number => percentile(tally.latencies(span, isHealthy), percent);
    return {
      [BEFORE]: healthy(before.span, 99),
      'Healthy p99 in the first ten seconds, ms': healthy(onset.span, 99),
      [AFTER]: healthy(after.span, 99),
      [LONGEST]: healthy([onset.span[0], after.span[1]], 100),
      ...(await recover(testbed)),
    };
  },
};

export const massHang: Scenario = {
  name: 'mass-hang',
  summary: 'Each of 800 endpoints gets an event a second, and 400 of them stop answering at once.',
  trials: [hanging],
  headline: LONGEST,
  targets: [
    { name: LONGEST, value: highest(LONGEST, hanging), bound: 'under', limit: 1000 },
    {
      name: 'p99 from ten seconds on, over that before',
      value: (median) => median(hanging, AFTER) / median(hanging, BEFORE),
      bound: 'at most',
      limit: 3,
    },
    keepsTheLimit(hanging),
    staysSmall(hanging),
  ],
};
