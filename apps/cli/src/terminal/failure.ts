import { note } from './output';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Says why the command failed, without a stack. */
export function reportFailure(error: unknown): void {
  for (const line of messageOf(error).split('\n')) note(['red', line]);
  process.exitCode = 1;
}
