import { unixSeconds } from '@waybill/domain';
import type { Provider } from '../provider';
import { signatureHeader, timeOf } from './headers';
import { hmac, isOffered, proveSignature } from './secrets';

/** The scheme that Slack and Zoom share, under their own header names. */
export function v0Signature(signatureName: string, timestampName: string): Pick<Provider, 'verify' | 'sign'> {
  const signature = (secret: string, timestamp: string, body: Buffer) =>
    `v0=${hmac(secret, [`v0:${timestamp}:`, body], 'hex')}`;
  return {
    verify(request, source) {
      const offered = [signatureHeader(request, signatureName)];
      const timestamp = signatureHeader(request, timestampName);
      const fits = (secret: string) => isOffered(signature(secret, timestamp, request.body), offered);
      return proveSignature(source, fits, timeOf(timestamp, timestampName));
    },
    sign({ secret, body, nowMs }) {
      const timestamp = unixSeconds(nowMs);
      return { headers: { [timestampName]: timestamp, [signatureName]: signature(secret, timestamp, body) } };
    },
  };
}
