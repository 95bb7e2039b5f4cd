import { DAY_MS, SECOND_MS } from '../time';

/** The delay that a `Retry-After` header asks for, capped at a day. Undefined where it asks for none. */
export function retryAfterMs(header: string | null | undefined, nowMs: number): number | undefined {
  const value = header?.trim() ?? '';
  let delayMs = Number.NaN;
  if (/^\d+(\.\d+)?$/.test(value)) delayMs = Math.ceil(Number(value) * SECOND_MS);
  // Every HTTP date starts with its weekday, and is in GMT even in the one form that does not say so.
  else if (/^[A-Za-z]{3}/.test(value)) delayMs = Date.parse(/ \d{4}$/.test(value) ? `${value} GMT` : value) - nowMs;
  return delayMs > 0 ? Math.min(delayMs, DAY_MS) : undefined;
}
