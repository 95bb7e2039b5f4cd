import { invoicePayloads, payloadOf, stamp } from './payloads';
import { Tally } from './tally';

const payloads = invoicePayloads();
const bodyOf = (event: number, payload = event) =>
  Buffer.concat([Buffer.from(stamp(event)), payloadOf(payloads, payload)]);

/** One event for account 1, whose endpoints are 2 and 3. */
function complete(arrivals: [endpoint: number, body: Buffer][]) {
  const tally = new Tally(payloads, 2);
  tally.expect(1, 0);
  for (const [endpoint, body] of arrivals) tally.arrive(endpoint, body);
  return tally.complete(() => undefined, 0);
}

it('sends JSON of exactly 1 KB', () => {
  for (const event of payloads.keys()) {
    expect(bodyOf(event)).toHaveLength(1024);
    expect(Number(JSON.parse(bodyOf(event).toString()).n)).toBe(event);
  }
});

it('passes a run in which each endpoint got the event once', async () => {
  await expect(
    complete([
      [3, bodyOf(0)],
      [2, bodyOf(0)],
    ]),
  ).resolves.toBeUndefined();
});

it.each([
  { fault: '1 deliveries never arrived', more: [] },
  {
    fault: '1 repeated',
    more: [
      [3, bodyOf(0)],
      [3, bodyOf(0)],
    ],
  },
  {
    fault: '1 misrouted',
    more: [
      [3, bodyOf(0)],
      [4, bodyOf(0)],
    ],
  },
  { fault: '1 altered', more: [[3, bodyOf(0, 1)]] },
])('fails a run with $fault', async ({ fault, more }) => {
  await expect(complete([[2, bodyOf(0)], ...more])).rejects.toThrow(fault);
});
