import { readSettings } from '@waybill/service';
import { PagesSettings } from './pages.settings';

const read = (text: string) => readSettings(PagesSettings, { WAYBILL_PORTAL_ORIGINS: text }).portalOrigins;

it('takes origins, with a port or a wildcard for subdomains', () => {
  expect(read('https://*.example.com, http://localhost:3000')).toEqual([
    'https://*.example.com',
    'http://localhost:3000',
  ]);
});

it.each(['*', 'https://*', 'example.com', 'https://example.com/app', 'https://example.com; script-src *'])(
  'refuses %p',
  (text) => {
    expect(() => read(text)).toThrow('WAYBILL_PORTAL_ORIGINS');
  },
);
