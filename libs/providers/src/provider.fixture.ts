import { generateKeyPairSync } from 'node:crypto';
import type { InboundRequest, Options } from './provider';
import { receive } from './receive';
import { providerNamed } from './registry';
import { signRequest } from './sign-request';

export const NOW_MS = 1_800_000_000_000;
export const URL = 'https://hooks.test/in/a';
export const SECRET = 'whsec_c2VjcmV0LW9mLXRoZS1wcm92aWRlci10ZXN0cw==';

export function ed25519Keys(encoding: 'hex' | 'base64') {
  const { d, x } = generateKeyPairSync('ed25519').privateKey.export({ format: 'jwk' });
  const encode = (key?: string) => Buffer.from(key!, 'base64url').toString(encoding);
  return { privateKey: encode(d), publicKey: encode(x) };
}

export function sendGridKeys() {
  const { privateKey, publicKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return {
    privateKey: privateKey.export({ format: 'der', type: 'pkcs8' }).toString('base64'),
    publicKey: publicKey.export({ format: 'der', type: 'spki' }).toString('base64'),
  };
}

/** A source of one provider, and its sender. */
export function sourceOf(provider: string, { privateKey = SECRET, publicKey = SECRET, options = {} as Options } = {}) {
  const source = { provider: providerNamed(provider), secrets: [publicKey], options, toleranceSeconds: null };
  const sign = (text: string, draft = {}): InboundRequest => {
    const body = Buffer.from(text);
    const base = { provider, options, secret: privateKey, url: URL, body, id: 'id-1', type: 'a.b', nowMs: NOW_MS };
    return { method: 'POST', body, ...signRequest({ ...base, ...draft }) };
  };
  const take = (request: Partial<InboundRequest>, changes = {}, nowMs = NOW_MS) =>
    receive(
      { ...source, ...changes },
      { method: 'POST', url: URL, headers: {}, body: Buffer.alloc(0), ...request },
      nowMs,
    );
  return { ...source, sign, take, post: (text: string, draft = {}) => take(sign(text, draft)) };
}

export function refusal(status: number, code: string = expect.any(String)) {
  return expect.objectContaining({ name: 'Problem', status, code });
}
