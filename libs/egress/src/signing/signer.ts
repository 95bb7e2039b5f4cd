import { createHmac, createSecretKey, type KeyObject } from 'node:crypto';
import { type EndpointSecrets, unixSeconds } from '@waybill/domain';
import { prepareExtraSigner, type ExtraSigner } from './extra-signature';
import { keyOf } from './secret';

type SigningSecrets = Partial<Pick<EndpointSecrets, 'secret' | 'retiredSecrets' | 'extraSignature'>>;

/** An endpoint's secrets, decoded once. */
export interface Signer {
  readonly keys: readonly { key: KeyObject; untilMs: number }[];
  readonly extra?: { header: string; sign: ExtraSigner };
}

export function prepareSigner({ secret, retiredSecrets = [], extraSignature }: SigningSecrets): Signer {
  const secrets = secret ? [{ secret, untilMs: Infinity }, ...retiredSecrets] : [];
  return {
    keys: secrets.map((each) => ({ key: createSecretKey(keyOf(each.secret)), untilMs: each.untilMs })),
    extra: extraSignature && { header: extraSignature.header.toLowerCase(), sign: prepareExtraSigner(extraSignature) },
  };
}

/** The Standard Webhooks headers, with a signature for each secret still in force, the current one first. */
export function signingHeaders(
  { keys, extra }: Signer,
  { id, nowMs, body }: { id: string; nowMs: number; body: Buffer },
): Record<string, string> {
  const timestamp = unixSeconds(nowMs);
  const headers: Record<string, string> = { 'webhook-id': id, 'webhook-timestamp': timestamp };
  const signatures = keys
    .filter(({ untilMs }) => nowMs < untilMs)
    .map(({ key }) => `v1,${createHmac('sha256', key).update(`${id}.${timestamp}.`).update(body).digest('base64')}`);
  if (signatures.length > 0) headers['webhook-signature'] = signatures.join(' ');
  if (extra) headers[extra.header] = extra.sign(id, timestamp, body);
  return headers;
}
