import { asList, Setting } from '@waybill/service';

// Narrower than a URL's host, so that nothing in it can add a directive to the policy.
const ORIGIN = /^https?:\/\/(\*\.)?[a-z\d-]+(\.[a-z\d-]+)*(:\d{1,5})?$/i;

export class PagesSettings {
  @Setting(
    'WAYBILL_PORTAL_ORIGINS',
    'The origins whose pages may show the portal in a frame.',
    asList({
      expected: 'an origin with no path, such as https://app.example.com or https://*.example.com',
      parse: (text) => (ORIGIN.test(text) ? text : undefined),
    }),
    'none',
  )
  readonly portalOrigins: string[] = [];
}
