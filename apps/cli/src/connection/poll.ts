import { setTimeout as delay } from 'node:timers/promises';

const EVERY_MS = 200;

/** Looks until `isDone` holds or the time is up, and gives what it last saw. */
export async function poll<Seen>(
  look: () => Promise<Seen> | Seen,
  isDone: (seen: Seen) => boolean,
  { withinMs, signal }: { withinMs: number; signal?: AbortSignal },
): Promise<Seen> {
  const endMs = performance.now() + withinMs;
  for (;;) {
    signal?.throwIfAborted();
    const seen = await look();
    if (isDone(seen) || performance.now() >= endMs) return seen;
    await delay(EVERY_MS);
  }
}
