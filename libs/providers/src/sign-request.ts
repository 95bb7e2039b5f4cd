import type { Draft, Signed } from './provider';
import { providerNamed } from './registry';

type Defaulted = 'options' | 'contentType';

/** The URL and headers with which a provider would post a body. */
export function signRequest(
  request: { provider: string } & Omit<Draft, Defaulted> & Partial<Pick<Draft, Defaulted>>,
): Required<Signed> {
  const { options = {}, contentType = 'application/json' } = request;
  const { url = request.url, headers } = providerNamed(request.provider).sign({ ...request, options, contentType });
  return { url, headers: { 'content-type': contentType, ...headers } };
}
