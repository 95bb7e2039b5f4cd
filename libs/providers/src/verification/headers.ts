import { isUtf8 } from 'node:buffer';
import { SECOND_MS } from '@waybill/domain';
import type { InboundRequest } from '../provider';
import { malformedHeader, missingHeader } from '../refusals';

type HasHeaders = Pick<InboundRequest, 'headers'>;

/** Each signature is tried against each secret, and a public-key check reads the whole body. */
const MAX_SIGNATURES = 10;

/** An empty header counts as absent. */
export function header({ headers }: HasHeaders, name: string): string | undefined {
  const value = headers[name];
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** A header that holds an id or a name. Node reads headers as Latin-1, and most senders write UTF-8. */
export function headerText(request: HasHeaders, name: string): string | undefined {
  const value = header(request, name);
  if (value === undefined || !/[\x80-\xff]/.test(value)) return value;
  const bytes = Buffer.from(value, 'latin1');
  return isUtf8(bytes) ? bytes.toString() : value;
}

/** A header without which the request cannot be verified. */
export function signatureHeader(request: HasHeaders, name: string): string {
  const value = header(request, name);
  if (value === undefined) throw missingHeader(name);
  if (value.includes(', ')) throw malformedHeader(name);
  return value;
}

/** The values labelled `prefix` in a list such as `t=1,v1=a,v1=b`. Items with other labels are skipped. */
export function labelled(list: string, separator: string, prefix: string): string[] {
  return list
    .split(separator)
    .filter((item) => item.startsWith(prefix))
    .slice(0, MAX_SIGNATURES)
    .map((item) => item.slice(prefix.length));
}

/** Takes digits only, so that the text which was signed can be read in one way only. */
export function timeOf(timestamp: string | undefined, headerName: string, unitMs = SECOND_MS): number {
  if (timestamp === undefined || !/^\d{1,16}$/.test(timestamp)) throw malformedHeader(headerName);
  return Number(timestamp) * unitMs;
}
