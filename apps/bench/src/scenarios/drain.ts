import { startWaybill } from '../pipelines/waybill';
import { ratio, type Scenario, type Trial } from '../running/scenario';
import { Testbed } from '../running/testbed';
import { seedBacklog } from '../seeds/backlog';

const DRAINED = 'Messages/s';

function draining(fullMessages: number): Trial {
  return {
    name: `Waybill, ${fullMessages.toLocaleString('en')} waiting`,
    pipeline: 'waybill',
    seconds: 0,
    rounds: 1,
    async measure(run) {
      const testbed = await Testbed.start(run, startWaybill);
      const { tally, accounts, pipeline } = testbed;
      const everyEndpoint = (action: string): Promise<unknown> =>
        Promise.all(
          Array.from({ length: accounts }, (_, index) => pipeline.post(`/v1/endpoints/e${index}/${action}`, {})),
        );
      await testbed.warmUp();
      await everyEndpoint('pause');

      const messages = run.size(fullMessages);
      const first = tally.events;
      run.progress(`Seeding ${messages} waiting messages`);
      for (let index = 0; index < messages; index++) tally.expect(index % accounts, 0);
      await seedBacklog(testbed, { events: [first, tally.events], accounts: [0, accounts] });

      run.progress('Draining');
      const end = tally.deliveries + messages;
      // The clock starts after this, since its fixed cost would count ten times as much against the smaller backlog.
      await everyEndpoint('resume');
      const left = end - tally.deliveries;
      const costs = testbed.watchCosts();
      const startMs = performance.now();
      await testbed.verify();
      return left === 0 ? {} : { [DRAINED]: left / ((tally.lastArrivalMs - startMs) / 1000), ...costs(left) };
    },
  };
}

const small = draining(100_000);
const large = draining(1_000_000);

export const drain: Scenario = {
  name: 'drain',
  summary: 'From when 100 paused endpoints have been resumed until their last waiting message has arrived.',
  trials: [small, large],
  headline: DRAINED,
  targets: [
    {
      name: 'Rate with 1,000,000 over that with 100,000',
      value: ratio(DRAINED, large, small),
      bound: 'at least',
      limit: 1,
    },
  ],
};
