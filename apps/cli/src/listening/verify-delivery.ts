import { randomBytes } from 'node:crypto';
import { Problem, SECOND_MS } from '@waybill/domain';
import { providerNamed } from '@waybill/providers';
import type { Delivery } from './local-server';

const provider = providerNamed('standard-webhooks');
const TOLERANCE_SECONDS = 300;

/** Made here, so that it is known before the endpoint exists and its first delivery can arrive. */
export function newSecret(): string {
  return `whsec_${randomBytes(32).toString('base64')}`;
}

/** Why a consumer would refuse the delivery, if it would. It uses the receiver's verifier, not the sender's code. */
export function signatureFault({ path, headers, body }: Delivery, secret: string): string | undefined {
  try {
    const source = { provider, secrets: [secret], options: {}, toleranceSeconds: null };
    const { signedAtMs = 0 } = provider.verify({ method: 'POST', url: path, headers, body }, source);
    return Math.abs(Date.now() - signedAtMs) > TOLERANCE_SECONDS * SECOND_MS ? 'its timestamp is stale' : undefined;
  } catch (error) {
    if (error instanceof Problem) return 'its signature is missing or wrong';
    throw error;
  }
}
