import { setTimeout } from 'node:timers/promises';

export interface UntilOptions {
  timeoutMs?: number;
  intervalMs?: number;
}

type Truthy<Value> = Exclude<Value, false | 0 | '' | null | undefined>;

/** Asks until the condition gives something truthy, and returns that. A condition that throws is asked again. */
export async function until<Value>(
  condition: () => Value | Promise<Value>,
  { timeoutMs = 30_000, intervalMs = 25 }: UntilOptions = {},
): Promise<Truthy<Value>> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    let cause: unknown;
    try {
      const value = await condition();
      if (value) return value as Truthy<Value>;
    } catch (error) {
      cause = error;
    }
    if (performance.now() > deadline)
      throw new Error(`Still waiting after ${timeoutMs} ms for ${String(condition)}`, { cause });
    await setTimeout(intervalMs);
  }
}
