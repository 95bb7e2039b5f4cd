import { CoreSettings, readSettings } from '@waybill/service';
import { welcomeText } from './welcome';

it.each([
  [{}, 'npx waybill send'],
  [{ WAYBILL_PORT: '9000' }, 'WAYBILL_URL=http://127.0.0.1:9000 npx waybill send'],
  [{ WAYBILL_DATA_DIR: "/srv/it's $here" }, `WAYBILL_DATA_DIR='/srv/it'\\''s $here' npx waybill send`],
  [{ WAYBILL_OPERATOR_KEY: 'canary'.repeat(6) }, 'WAYBILL_KEY="$WAYBILL_OPERATOR_KEY" npx waybill send'],
])('with %j offers a line that can be pasted', (env, line) => {
  const text = welcomeText(readSettings(CoreSettings, env));
  expect(text).toContain(`\n  ${line}\n`);
  expect(text).not.toContain('canary');
});
