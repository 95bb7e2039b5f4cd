import { createHmac, hash, timingSafeEqual } from 'node:crypto';
import type { Proof, Source } from '../provider';
import { badSignature, badToken } from '../refusals';

export function hmac(
  key: string | Buffer,
  parts: (string | Buffer)[],
  encoding: 'hex' | 'base64',
  algorithm = 'sha256',
): string {
  const mac = createHmac(algorithm, key);
  for (const part of parts) mac.update(part);
  return mac.digest(encoding);
}

/** In constant time. A signature's length is no secret. */
export function isOffered(expected: string, offered: readonly string[]): boolean {
  const wanted = Buffer.from(expected);
  return offered.some((signature) => {
    const given = Buffer.from(signature);
    return given.length === wanted.length && timingSafeEqual(given, wanted);
  });
}

/** Through a hash, so that the time taken does not give away the token's length either. */
export function isSameToken(expected: string, offered: string): boolean {
  return timingSafeEqual(hash('sha256', expected, 'buffer'), hash('sha256', offered, 'buffer'));
}

/** Passes if the signature fits any of the source's secrets, which is what lets them be rotated. */
export function proveSignature(source: Source, fits: (secret: string) => boolean, signedAtMs?: number): Proof {
  const secret = source.secrets.find(fits);
  if (secret === undefined) throw badSignature();
  return { by: 'signature', secret, signedAtMs };
}

export function proveToken(secrets: readonly string[], offered: string): Proof {
  const secret = secrets.find((candidate) => isSameToken(candidate, offered));
  if (secret === undefined) throw badToken();
  return { by: 'token', secret };
}
