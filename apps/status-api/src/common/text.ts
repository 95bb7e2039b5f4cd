import { isISO8601, isRFC3339 } from 'class-validator';

/** PostgreSQL refuses a NUL, and a lone surrogate would be stored as another character. */
export function isStorableText(value: unknown): value is string {
  return typeof value === 'string' && !value.includes('\0') && !/\p{Surrogate}/u.test(value);
}

/** Undefined for anything but an RFC 3339 time on a day that exists. */
export function parseTime(value: unknown): Date | undefined {
  if (typeof value !== 'string' || !isRFC3339(value) || !isISO8601(value.toUpperCase(), { strict: true })) return;
  const time = new Date(value);
  return time.getUTCFullYear() >= 1 && time.getUTCFullYear() <= 9999 ? time : undefined;
}

/** A name that goes into logs and terminals as it is. */
export const NAME = {
  max: 200,
  shape: { pattern: /^[^\p{Cc}]+$/u, expected: 'one line of 1 to 200 characters' },
};
