import { hash, randomBytes } from 'node:crypto';

const TOKEN_PREFIXES = { portal: 'wbp', session: 'wbs' };

/** Keys and tokens are 256 random bits, so a fast hash is as safe as a slow one. */
export function hashSecret(secret: string): Buffer<ArrayBuffer> {
  return hash('sha256', secret, 'buffer');
}

export function generateApiKey(): string {
  return generate('wbk');
}

export function generateToken(kind: 'portal' | 'session'): string {
  return generate(TOKEN_PREFIXES[kind]);
}

/** The credential in an `Authorization` header. */
export function readBearer(authorization: string | undefined): string | undefined {
  if (authorization?.slice(0, 7).toLowerCase() !== 'bearer ') return undefined;
  return authorization.slice(7).trim() || undefined;
}

function generate(prefix: string): string {
  return `${prefix}_${randomBytes(32).toString('base64url')}`;
}
