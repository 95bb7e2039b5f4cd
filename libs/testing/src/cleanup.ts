import { constants } from 'node:os';

type Cleanup = () => unknown;

// On the global object, where jest's environment finds it from outside the spec's module registry.
const scope = globalThis as { waybillCleanups?: Cleanup[] };

/** Runs after the spec file and all its hooks, last registered first. */
export function onCleanUp(cleanup: Cleanup): void {
  (scope.waybillCleanups ??= []).push(cleanup);
}

/** Ends all that this library has started. Jest does so after each file; other programs call it themselves. */
export async function cleanUp(owner: object = scope): Promise<void> {
  const cleanups = (owner as typeof scope).waybillCleanups ?? [];
  const errors: unknown[] = [];
  for (let cleanup = cleanups.pop(); cleanup; cleanup = cleanups.pop()) {
    try {
      await cleanup();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw new AggregateError(errors, `Cleaning up failed: ${errors.map(String).join('; ')}`);
}

/** Makes an interrupted run end its servers and remove their files. */
export function cleanUpOnSignal(): void {
  let cleaning: Promise<void> | undefined;
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => {
      cleaning ??= cleanUp().finally(() => process.exit(128 + constants.signals[signal]));
    });
  }
}
