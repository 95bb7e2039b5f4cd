import { resolve } from 'node:path';
import { CoreSettings, readSettings } from '@waybill/service';
import { welcomeText } from './welcome';

const INSTALLED = '/srv/shop/node_modules/waybill/bin/waybill.js';

it.each([
  [{ WAYBILL_PORT: '9000' }, INSTALLED, 'npx waybill'],
  [{}, resolve('bin/waybill.js'), 'node bin/waybill.js'],
  [{ WAYBILL_DATA_DIR: "/srv/it's $here" }, INSTALLED, `WAYBILL_DATA_DIR='/srv/it'\\''s $here' npx waybill`],
  [{ WAYBILL_OPERATOR_KEY: 'canary'.repeat(6) }, INSTALLED, 'WAYBILL_KEY="$WAYBILL_OPERATOR_KEY" npx waybill'],
])('with %j and %s offers lines that can be pasted', (env, bin, command) => {
  const text = welcomeText(readSettings(CoreSettings, env), bin);
  expect(text).toContain(`\n  ${command} listen --count 1 &\n  ${command} send --wait\n`);
  expect(text).not.toContain('canary');
});
