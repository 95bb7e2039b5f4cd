import { flood } from '../load/drive';
import { ratio, type Scenario, type Trial } from '../running/scenario';
import { P99 } from '../running/testbed';
import {
  HEALTHY,
  keepsTheLimit,
  measureHealthy,
  recover,
  startWithTwoWorkers,
  staysSmall,
  undisturbed,
} from './isolation';

const disturbed: Trial = {
  ...undisturbed,
  name: 'Two workers, five endpoints take 4 s',
  async measure(run) {
    const testbed = await startWithTwoWorkers(run, 100);
    testbed.consumers.delayMs = (endpoint) => (endpoint < HEALTHY ? 0 : 4000);
    await flood(testbed.sender([HEALTHY, 100]), { events: 1900 });
    return { ...(await measureHealthy(run, testbed)), ...(await recover(testbed)) };
  },
};

export const slowNeighbours: Scenario = {
  name: 'slow-neighbours',
  summary: 'The latency of 95 healthy endpoints, beside five that take 4 s and have 1,900 messages waiting.',
  trials: [undisturbed, disturbed],
  headline: P99,
  targets: [
    { name: 'p99 over that without them', value: ratio(P99, disturbed, undisturbed), bound: 'at most', limit: 2 },
    keepsTheLimit(disturbed),
    staysSmall(disturbed),
  ],
};
