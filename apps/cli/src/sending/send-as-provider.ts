import type { Schemas } from '@waybill/client';
import { signRequest } from '@waybill/providers';
import { request } from '../connection/connect';

export interface ProviderWebhook {
  source: Pick<Schemas['Source'], 'id' | 'provider' | 'url' | 'options'>;
  secret: string;
  id: string;
  type: string;
  body: Buffer;
  contentType?: string;
  nowMs?: number;
}

/** Signs for the URL that the provider knows, which some schemes cover, and posts to the receiver. */
export function sendAsProvider(receiverUrl: string, { source, ...webhook }: ProviderWebhook): Promise<Response> {
  const { provider, url, options } = source;
  const signed = signRequest({ provider, url, options, nowMs: Date.now(), ...webhook });
  const target = `${receiverUrl}/in/${source.id}${new URL(signed.url).search}`;
  return request(new Request(target, { method: 'POST', headers: signed.headers, body: webhook.body }));
}
