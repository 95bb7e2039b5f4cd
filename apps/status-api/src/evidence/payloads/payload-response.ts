import { isUtf8 } from 'node:buffer';
import type { PayloadView } from '@waybill/blobs';
import { HIDDEN_BODY } from '@waybill/domain';

const JSON_TYPE = /^\s*application\/([\w.-]+\+)?json\s*(;|$)/i;

/** Headers under which no browser renders or runs a payload, whatever its sender called it. */
export function payloadHeaders({ bytes, masked }: PayloadView, contentType: string | null): Record<string, string> {
  return {
    'content-type': safeType(bytes, contentType),
    'x-content-type-options': 'nosniff',
    'content-security-policy': "default-src 'none'; sandbox",
    'cache-control': 'no-store',
    'waybill-payload-bytes': String(bytes.length),
    'waybill-payload-masked': String(masked),
  };
}

function safeType(bytes: Buffer, contentType: string | null): string {
  if (JSON_TYPE.test(contentType ?? '') || bytes.equals(HIDDEN_BODY)) return 'application/json';
  return isUtf8(bytes) && !bytes.includes(0) ? 'text/plain; charset=utf-8' : 'application/octet-stream';
}
