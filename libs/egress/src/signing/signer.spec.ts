import { createHmac } from 'node:crypto';
import { Webhook } from 'standardwebhooks';
import { checkExtraSignature } from './extra-signature';
import { checkSecret, generateSecret } from './secret';
import { prepareSigner, signingHeaders } from './signer';

const body = Buffer.from('{"t":"é😀"}');
const extra = {
  header: 'X-Sig',
  algorithm: 'sha256',
  encoding: 'hex',
  template: '{body}',
  format: '{signature}',
  secret: 's',
};

it('signs with both secrets during the overlap, and only the new one after', () => {
  const [secret, old] = [generateSecret(), generateSecret()];
  const untilMs = Date.now();
  const signer = prepareSigner({ secret, retiredSecrets: [{ secret: old, untilMs }] });
  const verify = (key, nowMs) => () =>
    new Webhook(key).verify(body, signingHeaders(signer, { id: 'msg_1', nowMs, body }));
  expect(verify(secret, untilMs - 1)).not.toThrow();
  expect(verify(old, untilMs - 1)).not.toThrow();
  expect(verify(secret, untilMs)).not.toThrow();
  expect(verify(old, untilMs)).toThrow('No matching signature');
});

it('leaves out the signature where there is no secret', () => {
  expect(signingHeaders(prepareSigner({}), { id: 'a', nowMs: 1999, body })).toEqual({
    'webhook-id': 'a',
    'webhook-timestamp': '1',
  });
});

it("adds a team's own signature, over the body's bytes", () => {
  const bytes = Buffer.concat([Buffer.from([0xff, 0]), Buffer.from('{id}')]);
  const extraSignature = {
    ...extra,
    algorithm: 'sha512',
    encoding: 'base64',
    template: '{id}:{timestamp}.{body}',
    format: 't={timestamp},v1={signature}',
  };
  const want = createHmac('sha512', 's').update('msg_1:7.').update(bytes).digest('base64');
  checkExtraSignature(extraSignature);
  expect(signingHeaders(prepareSigner({ extraSignature }), { id: 'msg_1', nowMs: 7000, body: bytes })['x-sig']).toBe(
    `t=7,v1=${want}`,
  );
});

it.each([
  ['whsec_', 'not 0'],
  ['whsec_!!', 'base64'],
  ['whsec_c2hvcnQ=', 'not 5'],
  [`whsec_${'A'.repeat(33)}`, 'padded'],
  [`whsec_${'A'.repeat(400)}`, 'not 300'],
  ['A'.repeat(32), 'whsec_ followed by'],
])('refuses bad secret %#', (secret, reason) => expect(() => checkSecret(secret)).toThrow(reason));

it('accepts the secrets that it generates', () => expect(() => checkSecret(generateSecret())).not.toThrow());

it.each([
  [{ header: 'Webhook-Signature' }, 'reserved'],
  [{ header: 'a b' }, 'header name'],
  [{ algorithm: 'md5' }, 'algorithm'],
  [{ encoding: 'latin1' }, 'encoding'],
  [{ secret: '' }, 'secret'],
  [{ template: '{timestamp}' }, 'must hold {body}'],
  [{ template: '{body}{url}' }, 'no other placeholder'],
  [{ format: 'v1' }, 'must hold {signature}'],
  [{ format: '{signature}\r\nx: y' }, 'one line'],
])('refuses an extra signature with %j', (change, reason) => {
  expect(() => checkExtraSignature({ ...extra, ...change })).toThrow(reason);
});
