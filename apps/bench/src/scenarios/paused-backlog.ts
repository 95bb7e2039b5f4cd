import { queryNumber } from '../rig/servers';
import { ratio, type Scenario, type Trial } from '../running/scenario';
import { P99 } from '../running/testbed';
import { seedBacklog } from '../seeds/backlog';
import { measureHealthy, recover, startWithTwoWorkers, staysSmall, undisturbed } from './isolation';

// Numbers that no published event has, so that the run fails if one of these is delivered.
const FIRST_EVENT = 1e9;

const disturbed: Trial = {
  ...undisturbed,
  name: 'Two workers, 1,000,000 behind a pause',
  async measure(run) {
    const testbed = await startWithTwoWorkers(run, 100);
    const messages = run.size(1_000_000);
    await testbed.pipeline.post('/v1/endpoints/e99/pause', {});
    run.progress(`Seeding ${messages} waiting messages`);
    await seedBacklog(testbed, { events: [FIRST_EVENT, FIRST_EVENT + messages], accounts: [99, 100] });

    const figures = { ...(await measureHealthy(run, testbed)), ...(await recover(testbed)) };
    const waiting = await queryNumber(testbed.pipeline.databaseUrl, 'select count(*) from due');
    if (waiting !== messages) throw new Error(`${waiting} messages are waiting, of ${messages}.`);
    return figures;
  },
};

export const pausedBacklog: Scenario = {
  name: 'paused-backlog',
  summary: 'The latency of 95 healthy endpoints, beside a paused one that has 1,000,000 messages waiting.',
  trials: [undisturbed, disturbed],
  headline: P99,
  targets: [
    { name: 'p99 over that without it', value: ratio(P99, disturbed, undisturbed), bound: 'at most', limit: 2 },
    staysSmall(disturbed),
  ],
};
