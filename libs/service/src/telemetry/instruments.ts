import { DataPointType, type Histogram as HistogramValue } from '@opentelemetry/sdk-metrics';
import { SeriesTable } from './series';

export const LATENCY_SECONDS: readonly number[] = [
  0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300, 1800,
];

export interface Point<Value = number> {
  labels: Record<string, string>;
  value: Value;
}

export type Reading =
  | { dataPointType: DataPointType.SUM; isMonotonic: true; points: Point[] }
  | { dataPointType: DataPointType.GAUGE; points: Point[] }
  | { dataPointType: DataPointType.HISTOGRAM; points: Point<HistogramValue>[] };

export interface Instrument {
  read(): Reading;
}

export class Counter implements Instrument {
  private readonly series: SeriesTable<{ total: number }>;

  constructor(labelNames: readonly string[]) {
    this.series = new SeriesTable(labelNames, () => ({ total: 0 }));
  }

  /** Label values come in the order of their names. */
  add(amount: number, ...labelValues: string[]): void {
    this.series.find(labelValues).total += amount;
  }

  read(): Reading {
    const points = this.series.all.map(({ labels, state }) => ({ labels, value: state.total }));
    return { dataPointType: DataPointType.SUM, isMonotonic: true, points };
  }
}

export class Histogram implements Instrument {
  private readonly series: SeriesTable<{ sum: number; count: number; counts: number[] }>;

  constructor(
    labelNames: readonly string[],
    private readonly boundaries: readonly number[],
  ) {
    this.series = new SeriesTable(labelNames, () => ({ sum: 0, count: 0, counts: [...boundaries, 0].fill(0) }));
  }

  /** A negative value, as two machines' clocks can give, counts as 0. */
  record(value: number, ...labelValues: string[]): void {
    if (!Number.isFinite(value)) return;
    const state = this.series.find(labelValues);
    let bucket = 0;
    while (value > (this.boundaries[bucket] ?? Infinity)) bucket += 1;
    state.counts[bucket] = (state.counts[bucket] ?? 0) + 1;
    state.count += 1;
    state.sum += Math.max(value, 0);
  }

  read(): Reading {
    const points = this.series.all.map(({ labels, state: { sum, count, counts } }) => ({
      labels,
      value: { sum, count, buckets: { boundaries: [...this.boundaries], counts: [...counts] } },
    }));
    return { dataPointType: DataPointType.HISTOGRAM, points };
  }
}

export class Gauge implements Instrument {
  constructor(private readonly observe: () => number | Point[]) {}

  read(): Reading {
    const observed = this.observe();
    const points = typeof observed === 'number' ? [{ labels: {}, value: observed }] : observed;
    return { dataPointType: DataPointType.GAUGE, points };
  }
}
