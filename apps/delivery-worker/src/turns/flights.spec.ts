import { newUuid } from '@waybill/domain';
import { Lane } from '../lanes/lane';
import { LONGEST_WAIT_MS } from '../lanes/lease-ahead';
import { Slots } from '../lanes/slots';
import { Flights } from './flights';

const ACCEPTED_AT_MS = Date.parse('2030-01-01T00:00:00Z');

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** Five leases, numbered from 1, in a lane that takes two at once. */
function setup() {
  const answers = new Map();
  const givenBack = [];
  const sender = { prepare() {}, send: (lease) => new Promise((resolve) => answers.set(lease.n, resolve)) };
  const [slots, stopping, lane] = [new Slots(1), new AbortController(), new Lane('lane')];
  const flights = new Flights(sender, slots, stopping.signal, {
    onEnded: (_lane, ended) => 'next' in ended || givenBack.push([ended.lease.n, ended.dueAtMs]),
    onOverdue() {},
  });
  lane.limit = 2;
  for (const n of [1, 2, 3, 4, 5]) {
    const lease = { n, messageId: newUuid(ACCEPTED_AT_MS), payloadBytes: 1 };
    flights.add(lane, lease, { worker: 'worker', takenAtMs: performance.now() });
  }
  async function answer(n, verdict) {
    answers.get(n)({ next: { verdict } });
    await jest.advanceTimersByTimeAsync(0);
  }
  return { lane, slots, stopping, givenBack, answer, started: () => [...answers.keys()] };
}

it('starts one waiting lease for each success, oldest first', async () => {
  const { started, answer, givenBack } = setup();
  expect(started()).toEqual([1, 2]);
  await answer(2, 'delivered');
  expect(started()).toEqual([1, 2, 3]);
  await answer(3, 'delivered');
  await answer(1, 'delivered');
  expect([started(), givenBack]).toEqual([[1, 2, 3, 4, 5], []]);
});

it('starts none until the lane is below a lowered limit', async () => {
  const { lane, started, answer } = setup();
  lane.limit = 1;
  await answer(1, 'delivered');
  expect(started()).toEqual([1, 2]);
  await answer(2, 'delivered');
  expect(started()).toEqual([1, 2, 3]);
});

it.each([
  { name: 'a request fails', act: ({ answer }) => answer(1, 'retry'), inUse: 1 },
  { name: 'the requests hang', act: () => jest.advanceTimersByTimeAsync(LONGEST_WAIT_MS + 25), inUse: 2 },
  {
    name: 'a success comes too late',
    act: ({ answer }) => (jest.advanceTimersByTime(LONGEST_WAIT_MS + 1), answer(1, 'delivered')),
    inUse: 1,
  },
  { name: 'the worker stops', act: ({ stopping, answer }) => (stopping.abort(), answer(1, 'delivered')), inUse: 1 },
])('gives the waiting leases back, to their old places, when $name', async ({ act, inUse }) => {
  const flights = setup();
  await act(flights);
  expect(flights.started()).toEqual([1, 2]);
  expect(flights.givenBack).toEqual([3, 4, 5].map((n) => [n, ACCEPTED_AT_MS]));
  expect(flights.slots.inUse.fast).toBe(inUse);
});
