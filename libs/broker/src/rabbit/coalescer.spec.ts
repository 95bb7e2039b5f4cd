import { Coalescer } from './coalescer';
import { isOutcomes, isWakeUp, MAX_HINTED_ENDPOINTS, OutcomesDraft, WakeUpDraft } from './hints';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function setup(draft) {
  const outlet = { open: true, sent: [], isOpen: () => outlet.open, send: (hint) => outlet.sent.push(hint) };
  return { outlet, coalescer: new Coalescer(draft, () => 5, outlet) };
}

it('sends the first wake-up at once, merges those that follow, and is prompt again after a quiet window', () => {
  const { outlet, coalescer } = setup(new WakeUpDraft());
  coalescer.add({ endpointIds: ['a'], dueAtMs: 10 });
  coalescer.add({ endpointIds: ['b', 'c'], dueAtMs: 30 });
  coalescer.add({ endpointIds: ['c', 'd'], dueAtMs: 20 });
  expect(outlet.sent).toEqual([{ endpointIds: ['a'], dueAtMs: 10 }]);

  jest.advanceTimersByTime(10);
  coalescer.add({ endpointIds: ['e'], dueAtMs: 40 });
  expect(outlet.sent.slice(1)).toEqual([
    { endpointIds: ['b', 'c', 'd'], dueAtMs: 20 },
    { endpointIds: ['e'], dueAtMs: 40 },
  ]);
});

it.each([
  { name: 'wake-ups', draft: new WakeUpDraft(), hint: (id) => ({ endpointIds: [id], dueAtMs: 1 }) },
  { name: 'outcomes', draft: new OutcomesDraft(), hint: (id) => [{ endpointId: id, succeeded: 1, failed: 0 }] },
])('keeps a bounded number of $name while the outlet is shut', ({ draft, hint }) => {
  const { outlet, coalescer } = setup(draft);
  outlet.open = false;
  for (let n = 0; n < MAX_HINTED_ENDPOINTS + 10; n++) coalescer.add(hint(`ep${n}`));
  jest.advanceTimersByTime(1000);
  expect(outlet.sent).toEqual([]);

  outlet.open = true;
  jest.advanceTimersByTime(1000);
  expect(outlet.sent.map((sent) => (sent.endpointIds ?? sent).length)).toEqual([MAX_HINTED_ENDPOINTS]);
});

it("adds up an endpoint's outcomes", () => {
  const draft = new OutcomesDraft();
  draft.add([{ endpointId: 'a', succeeded: 1, failed: 2 }]);
  draft.add([{ endpointId: 'a', succeeded: 3, failed: 4 }]);
  expect(draft.take()).toEqual([{ endpointId: 'a', succeeded: 4, failed: 6 }]);
});

it.each([
  [null],
  ['text'],
  [[null]],
  [{ endpointIds: 'a', dueAtMs: 1 }],
  [{ endpointIds: ['a\0'], dueAtMs: 1 }],
  [{ endpointIds: ['a'], dueAtMs: 1e300 }],
  [[{ endpointId: 'a', succeeded: '1', failed: 0 }]],
])('takes %j for no hint', (value) => expect([isWakeUp(value), isOutcomes(value)]).toEqual([false, false]));
