import { setTimeout } from 'node:timers/promises';
import { startWaybill } from '../pipelines/waybill';
import { watchCpu } from '../rig/usage';
import { highest, type Scenario, type Trial } from '../running/scenario';
import { Testbed } from '../running/testbed';

const TOGETHER = 'The four services, % of a core';

const atRest: Trial = {
  name: 'Waybill, idle',
  pipeline: 'waybill',
  // V8 compacts each heap once after it falls idle, which in half a minute would weigh as much as all the rest.
  seconds: 120,
  rounds: 1,
  async measure(run) {
    const testbed = await Testbed.start(run, startWaybill);
    const { services, stores } = testbed.pipeline;
    await testbed.pace(100, 1);
    await testbed.verify();
    // V8 compiles and collects for some seconds after start-up.
    await setTimeout(run.warmUpSeconds * 4000);

    const cpu = watchCpu([...services, ...stores]);
    await setTimeout(run.seconds * 1000);
    const spentMs = cpu();
    const percent = (name: string): number => (spentMs.get(name) ?? NaN) / (run.seconds * 10);
    return {
      [TOGETHER]: services.reduce((sum, { name }) => sum + percent(name), 0),
      ...Object.fromEntries([...services, ...stores].map(({ name }) => [`${name}, % of a core`, percent(name)])),
    };
  },
};

export const idle: Scenario = {
  name: 'idle',
  summary: 'CPU time with 100 endpoints and no traffic, while metrics are scraped.',
  trials: [atRest],
  headline: TOGETHER,
  targets: [{ name: TOGETHER, value: highest(TOGETHER, atRest), bound: 'under', limit: 3 }],
};
