import { startWaybill } from '../pipelines/waybill';
import { ratio, type Scenario, type Trial } from '../running/scenario';
import { THROUGHPUT } from '../running/testbed';
import { baseline, throughputOf } from './throughput';

const many: Trial = {
  name: 'Waybill, 10,000 endpoints',
  pipeline: 'waybill',
  seconds: 8,
  rounds: 1,
  measure(run) {
    run.progress('Creating the accounts and endpoints');
    return throughputOf({ accounts: run.size(10_000) })(run, startWaybill);
  },
};

export const manyEndpoints: Scenario = {
  name: 'many-endpoints',
  summary: 'Throughput over 10,000 endpoints, each of an account of its own, beside 100.',
  trials: [baseline, many],
  headline: THROUGHPUT,
  targets: [
    { name: 'Throughput over that with 100', value: ratio(THROUGHPUT, many, baseline), bound: 'at least', limit: 0.7 },
  ],
};
