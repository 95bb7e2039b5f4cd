/** OpenTelemetry's own limit on the label sets of one metric, and its name for the rest. */
const MAX_SERIES = 2000;
const OVERFLOW = { 'otel.metric.overflow': 'true' };

export interface Series<State> {
  labels: Record<string, string>;
  state: State;
}

interface Branch<State> {
  next?: Map<string, Branch<State>>;
  state?: State;
}

/** One state for each set of label values, found through a map for each label, so that no key is ever built. */
export class SeriesTable<State> {
  readonly all: Series<State>[] = [];
  private readonly root: Branch<State> = {};
  private overflow: State | undefined;

  constructor(
    private readonly labelNames: readonly string[],
    private readonly initial: () => State,
  ) {
    if (labelNames.length === 0) this.create([]);
  }

  find(values: readonly string[]): State {
    let branch: Branch<State> | undefined = this.root;
    for (const value of values) branch = branch?.next?.get(value);
    return branch?.state ?? this.create(values);
  }

  private create(values: readonly string[]): State {
    if (this.all.length >= MAX_SERIES) return (this.overflow ??= this.append(OVERFLOW));
    let branch = this.root;
    for (const value of values) {
      const child: Branch<State> = branch.next?.get(value) ?? {};
      (branch.next ??= new Map()).set(value, child);
      branch = child;
    }
    branch.state = this.append(Object.fromEntries(this.labelNames.map((name, index) => [name, values[index] ?? ''])));
    return branch.state;
  }

  private append(labels: Record<string, string>): State {
    const state = this.initial();
    this.all.push({ labels, state });
    return state;
  }
}

/** Lets the first `limit` distinct values of a label through, and turns all later ones into `other`. */
export function boundLabel(limit: number): (value: string) => string {
  const admitted = new Set<string>();
  return (value) => {
    if (admitted.size < limit) admitted.add(value);
    return admitted.has(value) ? value : 'other';
  };
}
