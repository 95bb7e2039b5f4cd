import { amqpPublisher } from '../load/publishers';
import { startWaybill } from '../pipelines/waybill';
import { ratio, type Scenario, type Trial } from '../running/scenario';
import { Testbed, THROUGHPUT } from '../running/testbed';
import { baseline, SHORT_RUNS } from './throughput';

const overAmqp: Trial = {
  ...SHORT_RUNS,
  name: 'Waybill, over AMQP',
  pipeline: 'waybill',
  async measure(run) {
    const testbed = await Testbed.start(run, startWaybill);
    testbed.publish = await amqpPublisher(testbed.pipeline.amqpUrl, testbed.tally.payloads);
    return testbed.measureThroughput();
  },
};

export const amqp: Scenario = {
  name: 'amqp',
  summary: 'Throughput when events are published as confirmed AMQP messages, beside HTTP.',
  trials: [baseline, overAmqp],
  headline: THROUGHPUT,
  targets: [
    {
      name: 'AMQP throughput over HTTP throughput',
      value: ratio(THROUGHPUT, overAmqp, baseline),
      bound: 'at least',
      limit: 1,
    },
  ],
};
