import { startWaybill } from '../pipelines/waybill';
import { ratio, type Scenario, type Trial } from '../running/scenario';
import { THROUGHPUT } from '../running/testbed';
import { databaseWithHistory } from '../seeds/history';
import { baseline, SHORT_RUNS, throughputOf } from './throughput';

const stored: Trial = {
  ...SHORT_RUNS,
  name: 'Waybill, 10 million attempts stored',
  pipeline: 'waybill',
  async measure(run) {
    const databaseUrl = await databaseWithHistory(run, 10_000_000);
    return throughputOf({})(run, (_, layout) => startWaybill(run, layout, { databaseUrl }));
  },
};

export const storedHistory: Scenario = {
  name: 'stored-history',
  summary: 'Throughput with 10 million attempts of the last 30 days stored, beside an empty database.',
  trials: [baseline, stored],
  headline: THROUGHPUT,
  targets: [
    {
      name: 'Throughput over that with none',
      value: ratio(THROUGHPUT, stored, baseline),
      bound: 'at least',
      limit: 0.7,
    },
  ],
};
