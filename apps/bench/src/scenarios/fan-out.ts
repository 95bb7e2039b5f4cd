import type { Scenario } from '../running/scenario';
import { THROUGHPUT } from '../running/testbed';
import { ofEachPipeline, throughputOf } from './throughput';

const { waybill, textbook, bullmq } = ofEachPipeline('fan-out', throughputOf({ accounts: 10, fanOut: 10 }), 2);

export const fanOut: Scenario = {
  name: 'fan-out',
  summary: 'Throughput when each event goes to 10 of the 100 endpoints.',
  trials: [waybill, textbook, bullmq],
  headline: THROUGHPUT,
  targets: [],
};
