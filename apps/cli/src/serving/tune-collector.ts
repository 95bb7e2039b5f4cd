import { setFlagsFromString } from 'node:v8';

/** V8 reads both flags anew at each collection, so they work after start-up. */
export function tuneCollector(): void {
  // Passing buffers count against a limit that is otherwise barely above the live heap. Under load the whole heap was
  // marked several times a second, which took a quarter of a worker's time.
  setFlagsFromString('--heap-growing-percent=150');
  // Little survives a young collection, and helper threads only compete with the other services for cores.
  setFlagsFromString('--no-parallel-scavenge');
}
