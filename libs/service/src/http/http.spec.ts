import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { SwaggerModule } from '@nestjs/swagger';
import { api, ManualClock, seed, testEnv, uniqueId } from '@waybill/testing';
import { Authenticator, generateApiKey, generateToken, hashSecret } from '..';
import { startSample } from '../start/sample-service.fixture';

const clock = new ManualClock();
let service, operator, db;

beforeAll(async () => {
  service = await startSample(await testEnv({ AMQP_URL: undefined }), { clock });
  ({ operator, db } = service);
});

function expectProblem(response, status, code) {
  expect(response.headers.get('content-type')).toBe('application/problem+json');
  expect([response.status, response.body]).toMatchObject([status, { status, code, detail: expect.any(String) }]);
}

async function sendRaw({ settings }, request) {
  const socket = connect(settings.port, settings.host);
  await once(socket, 'connect');
  socket.write(request);
  return text(socket);
}

describe('access', () => {
  async function makeKey(role, accounts) {
    const [id, secret] = [uniqueId('key'), generateApiKey()];
    await db.prisma.apiKey.create({ data: { id, name: 'ci', role, accounts, keyHash: hashSecret(secret) } });
    return { id, client: api(service.url, secret) };
  }

  async function makeToken(kind, fields = {}) {
    const [id, secret] = [uniqueId('tok'), generateToken(kind)];
    const expiresAt = new Date(clock.now() + 1000);
    const tokenHash =
      kind === 'portal' ? hashSecret(secret) : service.app.get(Authenticator).sessionHash(secret, fields);
    await db.prisma.token.create({
      data: { id, kind, actor: 'ann', tokenHash, expiresAt, ...fields },
    });
    return { id, secret, client: api(service.url, secret) };
  }

  it.each([undefined, 'Bearer', 'Bearer wrong', 'Bearer é', 'Basic YTpi'])(
    'answers 401 to %j',
    async (authorization) => {
      const response = await api(service.url).get('/me', authorization ? { authorization } : {});
      expectProblem(response, 401, 'unauthorized');
      expect(response.headers.get('www-authenticate')).toBe('Bearer');
    },
  );

  it("knows the operator's key, whatever the case of the scheme", async () => {
    const { body } = await api(service.url).get('/me', { authorization: `bearer  ${service.operatorKey}` });
    expect(body).toEqual({ name: 'operator', role: 'operator', accounts: null });
  });

  it('holds a key to its role, and refuses it and its session the moment it is deleted', async () => {
    const key = await makeKey('viewer', ['acme']);
    const session = await makeToken('session', { keyId: key.id });
    const actor = { name: 'ci', role: 'viewer', accounts: ['acme'], keyId: key.id };
    expect((await key.client.get('/me')).body).toEqual(actor);
    expect((await session.client.get('/me')).body).toEqual({ ...actor, tokenId: session.id });
    expectProblem(await key.client.post('/things'), 403, 'forbidden');

    await db.prisma.apiKey.delete({ where: { id: key.id } });
    for (const { client } of [key, session]) expectProblem(await client.get('/me'), 401, 'unauthorized');
  });

  it('takes portal tokens and sessions until they expire', async () => {
    const account = await seed.account(db);
    const [portal, session] = [await makeToken('portal', { accountId: account.id }), await makeToken('session')];
    clock.advance(999);
    expect((await portal.client.get('/me')).body).toMatchObject({
      name: 'ann',
      role: 'portal',
      accounts: [account.id],
    });
    expect((await session.client.get('/me')).body).toMatchObject({ role: 'operator', accounts: null });
    clock.advance(1);
    for (const { client } of [portal, session]) expectProblem(await client.get('/me'), 401, 'unauthorized');
  });

  it("ends the sessions of the operator's key when that key changes", async () => {
    const { secret, client } = await makeToken('session');
    expect((await client.get('/me')).status).toBe(200);
    await expect(new Authenticator(db, clock, generateApiKey()).authenticate(secret)).rejects.toMatchObject({
      status: 401,
    });
  });

  it('admits nobody to a route that names no role', async () => {
    expectProblem(await operator.get('/forgotten'), 403, 'forbidden');
  });

  it.each([
    ['operator', undefined, 200],
    ['viewer', undefined, 200],
    ['viewer', ['acme'], 403],
    ['viewer', [], 403],
    ['application', undefined, 403],
  ])('answers /metrics for a %s key of the accounts %j with %i', async (role, accounts, status) => {
    expect((await (await makeKey(role, accounts)).client.get('/metrics')).status).toBe(status);
  });

  it('keeps only health and readiness open', async () => {
    const responses = await Promise.all(['/healthz', '/readyz', '/metrics'].map((path) => api(service.url).get(path)));
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 401]);
  });

  it('shows the roles in an OpenAPI document', () => {
    const { paths } = SwaggerModule.createDocument(service.app, { info: {} });
    expect(paths['/me'].get['x-roles']).toEqual(['operator', 'viewer', 'portal']);
    expect(paths['/things'].post['x-roles']).toEqual(['operator']);
    expect(paths['/slow'].get).not.toHaveProperty('x-roles');
  });
});

describe('input', () => {
  it.each([
    [undefined, {}, {}],
    ['', {}, {}],
    ['', { 'content-type': 'application/x-www-form-urlencoded' }, {}],
    ['{"name":"é😀"}', { 'content-type': 'Application/JSON;charset=UTF-8' }, { name: 'é😀' }],
    ['\ufeff{"name":"a"}', { 'content-type': 'application/merge-patch+json' }, { name: 'a' }],
  ])('takes the body %j with %j', async (body, headers, want) => {
    expect((await operator.post('/things', body, headers)).body).toEqual(want);
  });

  it.each([
    ['broken JSON', '{"name":', {}, 400, 'invalid_json'],
    ['bytes that are not UTF-8', Buffer.from('{"name":"\xff"}', 'latin1'), {}, 400, 'invalid_json'],
    ['a list', '[]', {}, 400, 'invalid_request'],
    ['a string', '"a"', {}, 400, 'invalid_request'],
    ['a form', 'name=a', { 'content-type': 'application/x-www-form-urlencoded' }, 415, 'unsupported_media_type'],
    ['a broken type', '{}', { 'content-type': 'json' }, 415, 'unsupported_media_type'],
    ['a compressed body', '{}', { 'content-encoding': 'gzip' }, 415, 'unsupported_encoding'],
  ])('refuses %s', async (_, body, headers, status, code) => {
    expectProblem(await operator.post('/things', body, headers), status, code);
  });

  it.each([
    ['{"name":1,"colour":"red","limits":{"rate":"x"}}', ['colour', 'name', 'limits.rate']],
    ['{"name":"a\\u0000"}', ['name']],
    ['{"anything":[{"a":"\\ud83d"}]}', ['anything.0.a']],
    ['{"anything":{"\\u0000":1}}', ['anything']],
    ['{"anything":{"constructor":1}}', ['anything']],
    ['{"__proto__":{}}', ['request']],
    ['{"anything":1e999}', ['anything']],
    [`{"anything":${'['.repeat(50_000)}${']'.repeat(50_000)}}`, ['anything']],
  ])('names the fields at fault (%#)', async (body, fields) => {
    const response = await operator.post('/things', body);
    expectProblem(response, 400, 'invalid_request');
    expect(response.body.errors.map(({ field }) => field)).toEqual(fields);
    for (const field of fields) expect(response.body.detail).toContain(field);
  });

  it.each([
    ['/things/a%00', 400, 'invalid_request'],
    ['/me?account=%00', 400, 'invalid_request'],
    ['/things/%ff?key=canary', 400, 'invalid_url'],
    ['/things/%ED%A0%BD', 400, 'invalid_url'],
    ['/nowhere?key=canary', 404, 'not_found'],
    ['/things?key=canary', 405, 'method_not_allowed'],
  ])('refuses GET %s', async (path, status, code) => {
    const response = await operator.get(path);
    expectProblem(response, status, code);
    expect(response.text).not.toContain('canary');
  });

  it('says which methods a path takes, whatever the body', async () => {
    const response = await operator.post('/me', '{');
    expect([response.status, response.headers.get('allow')]).toEqual([405, 'GET, HEAD']);
  });

  it('leaves a long parameter to the handler, and writes its problem whole', async () => {
    const response = await operator.get(`/things/${'a'.repeat(6000)}`);
    expectProblem(response, 410, 'gone');
    expect([response.headers.get('x-why'), response.body.length]).toEqual(['age', 6000]);
  });

  it('gives a plugin its own parser, and the same problem documents', async () => {
    expect((await operator.post('/raw', 'not json')).text).toBe('not json');
    expectProblem(await operator.post('/raw', 'eleven byte'), 413, 'payload_too_large');
  });

  it.each([
    ['nonsense\r\n\r\n', 400],
    [`GET /me HTTP/1.1\r\nhost: a\r\nx: ${'a'.repeat(17_000)}\r\n\r\n`, 431],
    ['POST /things HTTP/1.1\r\nhost: a\r\ncontent-type: application/json\r\ncontent-length: 1048577\r\n\r\n', 413],
  ])('answers what it will not read with a problem (%#)', async (request, status) => {
    expect(await sendRaw(service, request)).toMatch(new RegExp(`^HTTP/1.1 ${status} .*problem\\+json.*"code"`, 's'));
  });

  it('times out an upload that stalls, and logs no fault of its own', async () => {
    const hasty = await startSample(await testEnv({ AMQP_URL: undefined, WAYBILL_REQUEST_TIMEOUT: '100ms' }));
    const request = 'POST /raw HTTP/1.1\r\nhost: a\r\ncontent-length: 5\r\n\r\nab';
    expect(await sendRaw(hasty, request)).toMatch(/^HTTP\/1.1 408 .*request_timeout/s);
    await hasty.stop();
    expect(hasty.logs.entries.filter(({ level }) => level !== 'info')).toEqual([]);
  });
});

it.each(['/pg', '/prisma'])('logs a failure in %s without the values', async (route) => {
  const response = await operator.get(`${route}?id=canary`);
  expectProblem(response, 500, 'internal_error');
  expect(service.logs.entries.at(-1)).toMatchObject({ level: 'error', route, err: { code: expect.any(String) } });
  expect(service.logs.text + response.text).not.toContain('canary');
});

it("logs no line for a request, and keeps connections past a load balancer's minute", async () => {
  const before = service.logs.text;
  expect((await operator.get('/me')).headers.get('keep-alive')).toBe('timeout=75');
  expect(service.logs.text).toBe(before);
});
