import { DAY_MS, HOUR_MS } from '../time';
import { retentionCutoff } from './retention';

it.each([
  { name: 'whole days end at a midnight', retentionMs: 7 * DAY_MS, before: '2030-01-13T00:00Z', days: '2030-01-13' },
  { name: 'one day keeps yesterday', retentionMs: DAY_MS, before: '2030-01-19T00:00Z', days: '2030-01-19' },
  { name: 'part of a day is exact', retentionMs: 50 * HOUR_MS, before: '2030-01-18T10:00Z', days: '2030-01-18' },
  {
    name: "a second spares yesterday's partitions",
    retentionMs: 1000,
    before: '2030-01-20T11:59:59Z',
    days: '2030-01-19',
  },
  {
    name: 'a century stops at the epoch',
    retentionMs: 36_500 * DAY_MS,
    before: '1970-01-01T00:00Z',
    days: '1970-01-01',
  },
])('$name', ({ retentionMs, before, days }) => {
  expect(retentionCutoff(retentionMs, Date.parse('2030-01-20T12:00Z'))).toEqual({
    beforeMs: Date.parse(before),
    daysBeforeMs: Date.parse(days),
  });
});
