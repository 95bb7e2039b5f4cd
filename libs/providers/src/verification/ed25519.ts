import { createPrivateKey, createPublicKey, sign, verify } from 'node:crypto';

export const ED25519_KEY_BYTES = 32;

/** What PKCS #8 puts before a raw Ed25519 seed (RFC 8410). */
const PKCS8_PREFIX = Buffer.from('302e020100300506032b657004220420', 'hex');

export function verifyEd25519(publicKey: Buffer, message: Buffer, signature: Buffer): boolean {
  const key = createPublicKey({
    format: 'jwk',
    key: { kty: 'OKP', crv: 'Ed25519', x: publicKey.toString('base64url') },
  });
  return verify(null, message, key, signature);
}

/** Takes the 32-byte seed, alone or followed by its public key. */
export function signEd25519(privateKey: Buffer, message: Buffer): Buffer {
  const key = Buffer.concat([PKCS8_PREFIX, privateKey.subarray(0, ED25519_KEY_BYTES)]);
  return sign(null, message, createPrivateKey({ format: 'der', type: 'pkcs8', key }));
}
