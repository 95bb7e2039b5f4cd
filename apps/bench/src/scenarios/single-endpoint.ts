import type { Scenario } from '../running/scenario';
import { THROUGHPUT } from '../running/testbed';
import { ofEachPipeline, throughputOf, timesTheFastestPeer } from './throughput';

const { waybill, textbook, bullmq } = ofEachPipeline('one endpoint', throughputOf({ accounts: 1 }), 3);

export const singleEndpoint: Scenario = {
  name: 'single-endpoint',
  summary: "Throughput to one endpoint. Waybill keeps to the endpoint's limit of 10 at once; the peers send 200.",
  trials: [waybill, textbook, bullmq],
  headline: THROUGHPUT,
  targets: [timesTheFastestPeer(1.5, waybill, textbook, bullmq)],
};
