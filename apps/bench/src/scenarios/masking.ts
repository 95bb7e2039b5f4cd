import { MASKED_PATHS } from '../load/payloads';
import { startWaybill } from '../pipelines/waybill';
import { queryNumber } from '../rig/servers';
import type { Scenario, Trial } from '../running/scenario';
import { Testbed, THROUGHPUT } from '../running/testbed';
import { baseline, SHORT_RUNS } from './throughput';

const masked: Trial = {
  ...SHORT_RUNS,
  name: 'Waybill, masking',
  pipeline: 'waybill',
  async measure(run) {
    const testbed = await Testbed.start(run, (_, layout) => startWaybill(run, layout, { maskedPaths: MASKED_PATHS }));
    const figures = await testbed.measureThroughput();
    const plain = await queryNumber(testbed.pipeline.databaseUrl, 'select count(*) from payloads where key_id is null');
    if (plain > 0) throw new Error(`No mask applied to ${plain} payloads.`);
    return figures;
  },
};

export const masking: Scenario = {
  name: 'masking',
  summary: 'Throughput when five values of each payload are masked, so that it is stored encrypted beside its view.',
  trials: [baseline, masked],
  headline: THROUGHPUT,
  targets: [],
};
