import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { ndjsonOf } from './ndjson';

const row = 'x'.repeat(100_000);

it('reads no further than its client has taken', async () => {
  const source = jest.fn(async () => ({ data: [row], nextCursor: 'more' }));
  const stream = await ndjsonOf(source, new AbortController().signal);
  await once(stream, 'readable');
  await new Promise(setImmediate);
  expect(source).toHaveBeenCalledTimes(1);
  stream.destroy();
});

it('breaks, rather than ends, when a later page fails or the service stops', async () => {
  const failing = jest
    .fn()
    .mockResolvedValueOnce({ data: [1], nextCursor: 'more' })
    .mockRejectedValue(new Error('down'));
  await expect(text(await ndjsonOf(failing, new AbortController().signal))).rejects.toThrow('down');

  const shutdown = new AbortController();
  const stream = await ndjsonOf(async () => ({ data: [row], nextCursor: 'more' }), shutdown.signal);
  shutdown.abort();
  await expect(text(stream)).rejects.toMatchObject({ name: 'AbortError' });
});
