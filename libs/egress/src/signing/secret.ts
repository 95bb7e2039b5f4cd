import { randomBytes } from 'node:crypto';
import { Problem } from '@waybill/domain';

const PREFIX = 'whsec_';
const BASE64 = /^[A-Za-z0-9+/]*={0,2}$/;
// Standard Webhooks asks for 24 to 64 bytes. Wider limits let a consumer keep the secret of an earlier sender.
const MIN_KEY_BYTES = 16;
const MAX_KEY_BYTES = 256;
export const MAX_SECRET_LENGTH = PREFIX.length + 4 * Math.ceil(MAX_KEY_BYTES / 3);

export function generateSecret(): string {
  return PREFIX + randomBytes(32).toString('base64');
}

export function withoutPrefix(secret: string): string {
  return secret.startsWith(PREFIX) ? secret.slice(PREFIX.length) : secret;
}

export function keyOf(secret: string): Buffer {
  return Buffer.from(withoutPrefix(secret), 'base64');
}

/** Refuses what is weak, or what a consumer's library would decode differently. */
export function checkSecret(secret: string, field = 'secret'): void {
  const refuse = (rule: string): Problem => new Problem(400, 'invalid_secret', `${field} ${rule}.`);
  if (!secret.startsWith(PREFIX)) throw refuse(`must be ${PREFIX} followed by a key in base64`);
  const encoded = withoutPrefix(secret);
  if (!BASE64.test(encoded) || encoded.length % 4 !== 0)
    throw refuse(`must be standard, padded base64 after ${PREFIX}`);
  const { length } = keyOf(secret);
  if (length < MIN_KEY_BYTES || length > MAX_KEY_BYTES) {
    throw refuse(`must hold a key of ${MIN_KEY_BYTES} to ${MAX_KEY_BYTES} bytes after ${PREFIX}, not ${length}`);
  }
}
