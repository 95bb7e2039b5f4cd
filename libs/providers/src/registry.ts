import { Problem } from '@waybill/domain';
import type { Provider } from './provider';
import { cloudEvents } from './schemes/cloudevents';
import { discord } from './schemes/discord';
import { github } from './schemes/github';
import { gitlab } from './schemes/gitlab';
import { configurableHmac } from './schemes/hmac';
import { hubspot } from './schemes/hubspot';
import { linear } from './schemes/linear';
import { meta } from './schemes/meta';
import { paddle } from './schemes/paddle';
import { sendgrid } from './schemes/sendgrid';
import { shopify } from './schemes/shopify';
import { slack } from './schemes/slack';
import { square } from './schemes/square';
import { standardWebhooks, svix } from './schemes/standard-webhooks';
import { stripe } from './schemes/stripe';
import { token } from './schemes/token';
import { twilio } from './schemes/twilio';
import { zoom } from './schemes/zoom';

const PROVIDERS: readonly Provider[] = [
  cloudEvents,
  discord,
  github,
  gitlab,
  configurableHmac,
  hubspot,
  linear,
  meta,
  paddle,
  sendgrid,
  shopify,
  slack,
  square,
  standardWebhooks,
  stripe,
  svix,
  token,
  twilio,
  zoom,
];

export const PROVIDER_NAMES: string[] = PROVIDERS.map(({ name }) => name);

export function providerNamed(name: string): Provider {
  const provider = PROVIDERS.find((candidate) => candidate.name === name);
  if (!provider) throw new Problem(400, 'unknown_provider', `provider must be one of ${PROVIDER_NAMES.join(', ')}.`);
  return provider;
}
