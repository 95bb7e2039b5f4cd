import { MINUTE_MS, SECOND_MS } from '../time';
import { retryAfterMs } from './retry-after';

const MOST_JITTER = 0.2;
const LONGEST_REST_MS = 5 * MINUTE_MS;

export interface NextStep {
  /** A 410 disables the endpoint, and with `gone` the message waits for it to be resumed. */
  verdict: 'delivered' | 'retry' | 'exhausted' | 'failed' | 'gone';
  retryAtMs?: number;
  /** The endpoint's `Retry-After`, which binds probes too. */
  notBeforeMs?: number;
  /** The whole lane rests until then. */
  restUntilMs?: number;
}

export interface RetryPolicy {
  /** Seconds before each retry. */
  retrySchedule: readonly number[];
  permanentStatuses: readonly number[];
}

export interface AttemptFacts {
  /** Null where no response came. */
  statusCode: number | null;
  retryAfter?: string | null;
  retriesSpent: number;
  probe: boolean;
  nowMs: number;
  /** From 0 up to 1. */
  random: number;
}

export function nextStep(attempt: AttemptFacts, policy: RetryPolicy): NextStep {
  const { statusCode, nowMs } = attempt;
  if (statusCode !== null && statusCode >= 200 && statusCode < 300) return { verdict: 'delivered' };
  if (statusCode !== null && policy.permanentStatuses.includes(statusCode)) return { verdict: 'failed' };
  if (statusCode === 410) return { verdict: 'gone', retryAtMs: nowMs };

  const askedMs = retryAfterMs(attempt.retryAfter, nowMs);
  const asked: Partial<NextStep> = {};
  if (askedMs !== undefined) {
    asked.notBeforeMs = nowMs + askedMs;
    if (statusCode === 429 || statusCode === 503) asked.restUntilMs = nowMs + Math.min(askedMs, LONGEST_REST_MS);
  }

  // A probe spends no retry, so it cannot be the attempt that uses up the last.
  const delaySeconds = policy.retrySchedule[attempt.retriesSpent] ?? (attempt.probe ? 0 : undefined);
  if (delaySeconds === undefined) return { verdict: 'exhausted', ...asked };
  const delayMs = Math.round(delaySeconds * SECOND_MS * (1 + MOST_JITTER * attempt.random));
  return { verdict: 'retry', retryAtMs: nowMs + Math.max(delayMs, askedMs ?? 0), ...asked };
}
