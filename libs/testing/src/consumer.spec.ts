import { api } from './api';
import { startConsumer } from './consumer';
import { startProxy } from './proxy';
import { until } from './until';

it('records the exact bytes, and gives the answer that it is told to', async () => {
  const consumer = await startConsumer(() => ({ status: 429, headers: { 'retry-after': '7' }, body: 'later' }));
  const bytes = Buffer.from([0, 0xff, 0xfe]);

  const response = await api(consumer.url, 'key').put('/hook?a=1', bytes);

  expect([response.status, response.headers.get('retry-after'), response.body]).toEqual([429, '7', 'later']);
  expect(consumer.requests).toMatchObject([
    { method: 'PUT', url: '/hook?a=1', headers: { authorization: 'Bearer key' }, body: bytes },
  ]);
});

it('counts the requests that hang until their sender goes', async () => {
  const consumer = await startConsumer(() => 'hang');
  const proxy = await startProxy(consumer.url);
  const calls = Promise.allSettled([1, 2, 3].map(() => fetch(proxy.url, { method: 'POST' })));
  await consumer.received(3);

  proxy.refuse();

  expect((await calls).map(({ status }) => status)).toEqual(['rejected', 'rejected', 'rejected']);
  await until(() => consumer.concurrency === 0);
  expect(consumer.peakConcurrency).toBe(3);
});
