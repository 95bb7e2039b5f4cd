import { Problem } from '../problem';

/** Lengths are in bytes of UTF-8. */
export const LIMITS = {
  typeBytes: 255,
  versionBytes: 64,
  keyBytes: 1024,
  orderingKeyBytes: 255,
  contentTypeBytes: 255,
  typePatterns: 500,
  filterBytes: 4096,
  batchItems: 20_000,
} as const;

const UNPRINTABLE = /[\p{Cc}\p{Cs}]/u;

/** Refuses text that could not be stored, indexed or sent in a header. `what` starts the refusal's sentence. */
export function checkName(text: string, maxBytes: number, what: string, code: string): void {
  if (text === '' || Buffer.byteLength(text) > maxBytes || UNPRINTABLE.test(text)) {
    throw new Problem(400, code, `${what} must be 1 to ${maxBytes} bytes of text without control characters.`);
  }
}

/** Providers' types hold spaces and slashes (`Issue Hook`, `orders/create`), so little else is ruled out. */
export function checkTypeName(type: string): void {
  checkName(type, LIMITS.typeBytes, 'An event type', 'invalid_event_type');
}
