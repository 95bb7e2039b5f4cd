import { testEnv, until } from '@waybill/testing';
import { openUpload, startReceiver, type TestReceiver } from '../receiver.fixture';

const LARGE = 200_000;
let receiver: TestReceiver;

beforeAll(async () => {
  const limits = { WAYBILL_MAX_INFLIGHT_REQUESTS: '4', WAYBILL_MAX_INFLIGHT_BYTES: String(2 * LARGE) };
  receiver = await startReceiver(
    await testEnv({ AMQP_URL: undefined, WAYBILL_MAX_PAYLOAD_BYTES: String(LARGE), ...limits }),
  );
});

afterEach(() => inFlight('requests', 0));

function inFlight(what: string, count: number) {
  const line = new RegExp(`^waybill_inflight_${what} ${count}$`, 'm');
  return until(async () => line.test((await receiver.operator.get('/metrics')).text));
}

/** Sends all of a body but its last byte. */
function begin(to: TestReceiver, path: string, bytes: number) {
  const headers = { authorization: `Bearer ${to.operatorKey}`, 'content-length': bytes };
  const { upload, answer } = openUpload(`${to.url}${path}/t`, headers);
  upload.write(Buffer.alloc(bytes - 1));
  return { upload, answer, finish: () => (upload.end('x'), answer) };
}

it('gives one sender half of the requests, and refuses everyone only when full', async () => {
  const [flooding, second, third] = [await receiver.account(), await receiver.account(), await receiver.account()];
  const open = [begin(receiver, flooding.path, 10), begin(receiver, flooding.path, 10)];
  await inFlight('requests', 2);
  expect(await begin(receiver, flooding.path, 10).finish()).toEqual({
    status: 429,
    code: 'too_many_requests',
    retryAfter: '1',
  });
  expect((await begin(receiver, second.path, 10).finish()).status).toBe(202);

  open.push(begin(receiver, second.path, 10), begin(receiver, second.path, 10));
  await inFlight('requests', 4);
  expect(await begin(receiver, third.path, 10).finish()).toEqual({ status: 503, code: 'overloaded', retryAfter: '1' });
  for (const { finish } of open) expect((await finish()).status).toBe(202);
});

it('bounds large bodies while small ones pass, and frees what a broken upload held', async () => {
  const [flooding, other] = [await receiver.account(), await receiver.account()];
  const held = begin(receiver, flooding.path, LARGE);
  await inFlight('bytes', LARGE - 1);
  expect((await begin(receiver, flooding.path, LARGE).finish()).status).toBe(429);
  expect((await begin(receiver, flooding.path, 1000).finish()).status).toBe(202);
  expect((await begin(receiver, other.path, LARGE).finish()).status).toBe(202);

  held.upload.destroy();
  await expect(held.answer).rejects.toThrow();
  await inFlight('bytes', 0);
  expect((await begin(receiver, flooding.path, LARGE).finish()).status).toBe(202);
  expect(await receiver.events(flooding.id)).toHaveLength(2);
});

it('times out an upload that stalls', async () => {
  const impatient = await startReceiver(await testEnv({ AMQP_URL: undefined, WAYBILL_UPLOAD_STALL_TIMEOUT: '100ms' }));
  const { id, path } = await impatient.account();
  expect(await begin(impatient, path, 10).answer).toMatchObject({ status: 408, code: 'upload_incomplete' });
  expect(await impatient.events(id)).toEqual([]);
});
