const NAME = /^[!#$%&'*+.^_`|~0-9a-z-]{1,128}$/i;
const RESERVED =
  /^(host|content-(length|type|encoding)|transfer-encoding|connection|keep-alive|upgrade|expect|te|trailer|proxy-(authorization|connection)|webhook-(id|timestamp|signature)|waybill-.*|__proto__)$/i;

export const PRINTABLE = /^[\t -~]*$/;

/** Why a header of this name cannot be added to a delivery, if it cannot. */
export function headerNameFault(name: string): string | undefined {
  if (!NAME.test(name))
    return 'a header name is 1 to 128 letters, digits and marks such as - or _, with no space or colon';
  return RESERVED.test(name) ? `${name} is reserved for Waybill or HTTP itself; choose another name` : undefined;
}

/** Percent-encodes, as UTF-8, what a header cannot carry. Latin-1 stays, so that a provider's bytes pass unchanged. */
export function toHeaderValue(text: string): string {
  return text.replace(/[^\t -~\x80-\xff]+/g, percentEncode);
}

/** For text that is not bytes, where a lone Latin-1 byte would be read differently by each consumer. */
export function toAsciiHeaderValue(text: string): string {
  return text.replace(/[^ -~]+/g, percentEncode);
}

/** Unlike `encodeURIComponent`, takes a lone surrogate. */
function percentEncode(text: string): string {
  return Buffer.from(text).toString('hex').toUpperCase().replace(/../g, '%$&');
}
