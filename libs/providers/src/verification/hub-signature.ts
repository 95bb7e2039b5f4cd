import type { Draft, InboundRequest, Proof, Source } from '../provider';
import { signatureHeader } from './headers';
import { hmac, isOffered, proveSignature } from './secrets';

const HEADER = 'x-hub-signature-256';

/** WebSub's scheme, which GitHub and Meta share. */
export function verifyHubSignature(request: InboundRequest, source: Source): Proof {
  const offered = [signatureHeader(request, HEADER)];
  return proveSignature(source, (secret) => isOffered(signature(secret, request.body), offered));
}

export function hubSignatureHeader({ secret, body }: Draft): Record<string, string> {
  return { [HEADER]: signature(secret, body) };
}

function signature(secret: string, body: Buffer): string {
  return `sha256=${hmac(secret, [body], 'hex')}`;
}
