import { within } from '../lifecycle/within';

const CHECK_TIMEOUT_MS = 2000;

export interface ReadinessReport {
  status: 'ready' | 'not_ready' | 'stopping';
  checks: Record<string, 'up' | 'down'>;
}

interface Check {
  name: string;
  required: boolean;
  isUp: () => unknown;
}

export class Readiness {
  private readonly checks: Check[] = [];
  private running: Promise<ReadinessReport> | undefined;

  constructor(private readonly stopping: AbortSignal) {}

  /** A check fails by giving false, throwing or hanging. One that is not `required` is only reported. */
  add(name: string, isUp: () => unknown, { required = true } = {}): void {
    this.checks.push({ name, required, isUp });
  }

  async report(): Promise<ReadinessReport> {
    if (this.stopping.aborted) return { status: 'stopping', checks: {} };
    // The route is open to anyone, so callers share one round of checks and cannot crowd the pool.
    this.running ??= this.runChecks().finally(() => (this.running = undefined));
    return this.running;
  }

  private async runChecks(): Promise<ReadinessReport> {
    const results = await Promise.all(this.checks.map(async (check) => ({ ...check, passed: await passes(check) })));
    return {
      status: results.every(({ passed, required }) => passed || !required) ? 'ready' : 'not_ready',
      checks: Object.fromEntries(results.map(({ name, passed }) => [name, passed ? 'up' : 'down'])),
    };
  }
}

async function passes({ isUp }: Check): Promise<boolean> {
  try {
    return (await within(CHECK_TIMEOUT_MS, isUp())) !== false;
  } catch {
    return false;
  }
}
