import { type HrTime, ValueType } from '@opentelemetry/api';
import { emptyResource } from '@opentelemetry/resources';
import {
  AggregationTemporality,
  type CollectionResult,
  type MetricData,
  type MetricProducer,
} from '@opentelemetry/sdk-metrics';
import type { Instrument } from './instruments';

/** Hands the plain instruments to the SDK's readers, so that they reach `/metrics` and OTLP like the SDK's own. */
export class InstrumentRegistry implements MetricProducer {
  private readonly entries = new Map<string, { description: string; instrument: Instrument }>();
  private readonly startTime = hrNow();

  /** Services that share a process share the instrument of one name. */
  register<Kind extends Instrument>(name: string, description: string, instrument: Kind): Kind {
    const known = this.entries.get(name)?.instrument;
    if (known && known.constructor !== instrument.constructor) throw new Error(`${name} is another kind of metric.`);
    if (!known) this.entries.set(name, { description, instrument });
    return (known as Kind | undefined) ?? instrument;
  }

  collect(): Promise<CollectionResult> {
    const times = { startTime: this.startTime, endTime: hrNow() };
    const metrics: MetricData[] = [];
    const errors: unknown[] = [];
    for (const [name, { description, instrument }] of this.entries) {
      try {
        const { points, ...kind } = instrument.read();
        if (points.length === 0) continue;
        metrics.push({
          ...kind,
          descriptor: { name, description, unit: '', valueType: ValueType.DOUBLE },
          aggregationTemporality: AggregationTemporality.CUMULATIVE,
          dataPoints: points.map(({ labels, value }) => ({ ...times, attributes: labels, value })),
        } as MetricData);
      } catch (error) {
        errors.push(error);
      }
    }
    const scopeMetrics = [{ scope: { name: 'waybill' }, metrics }];
    return Promise.resolve({ resourceMetrics: { resource: emptyResource(), scopeMetrics }, errors });
  }
}

function hrNow(): HrTime {
  const nowMs = Date.now();
  return [Math.floor(nowMs / 1000), (nowMs % 1000) * 1e6];
}
