import fc from 'fast-check';
import { formatId, lowestUuidAt, newUuid, parseId, timeOfUuid } from './ids';

const moments = fc.integer({ min: 0, max: 2 ** 48 - 2 });

it('keeps its millisecond, between the bounds of that one and the next', () => {
  fc.assert(
    fc.property(moments, (atMs) => {
      const uuid = newUuid(atMs);
      expect(uuid).toMatch(/^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/);
      expect(timeOfUuid(uuid)).toBe(atMs);
      expect([lowestUuidAt(atMs) < uuid, uuid < lowestUuidAt(atMs + 1)]).toEqual([true, true]);
      expect(parseId('msg', formatId('msg', uuid))).toBe(uuid);
    }),
    { seed: 1 },
  );
});

it('sorts ids of one millisecond in the order made', () => {
  const made = Array.from({ length: 1000 }, () => newUuid(1_800_000_000_000));
  expect([...made].sort()).toEqual(made);
});

it.each(['', 'msg_', 'msg_123', `evt_${'0'.repeat(32)}`, `msg_${'g'.repeat(32)}`, `msg_${'0'.repeat(32)}\n`])(
  'does not take %j for a message id',
  (text) => expect(parseId('msg', text)).toBeUndefined(),
);
