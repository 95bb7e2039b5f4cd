import { unescape } from 'node:querystring';
import { Problem } from '@waybill/domain';

export const MAX_URL_LENGTH = 4096;
const MAX_HOSTNAME_LENGTH = 254;

/** Refusals never quote the URL, which can be a secret. */
export function parseUrl(text: string, field: string): URL {
  const refuse = (rule: string): Problem => new Problem(400, 'invalid_url', `${field} ${rule}.`);
  if (text.length > MAX_URL_LENGTH) throw refuse(`must be at most ${MAX_URL_LENGTH} characters`);
  // The parser would drop these silently, and send somewhere else than was written.
  if (/\p{Cc}/u.test(text)) throw refuse('must not hold a line break or other control character');
  if (!/^https?:\/\//i.test(text) || !URL.canParse(text)) {
    throw refuse('must be a whole http or https URL, such as https://example.com/webhooks');
  }
  const url = new URL(text);
  if (url.port === '0') throw refuse('must have a port from 1 to 65535');
  if (url.hostname.length > MAX_HOSTNAME_LENGTH) throw refuse('has a host name longer than DNS allows');
  return url;
}

/** Without the brackets of an IPv6 address. */
export function hostnameOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

/** The URL's user and password as Basic authentication wants them. A stray `%` stands for itself. */
export function basicCredentials({ username, password }: URL): string | undefined {
  return username || password
    ? Buffer.from(`${unescape(username)}:${unescape(password)}`).toString('base64')
    : undefined;
}
