import { leasesAhead } from './lease-ahead';

it.each([
  { name: 'a lane that has not been timed gets none', lane: { usualMs: Infinity }, quota: 1000, want: 0 },
  { name: 'nor does one whose requests outweigh a turn', lane: { usualMs: 11 }, quota: 1000, want: 0 },
  { name: 'nor one that is failing', lane: { usualMs: 1, slow: true }, quota: 1000, want: 0 },
  { name: 'a quick lane gets what it sends in 25 ms', lane: { usualMs: 5 }, quota: 1000, want: 50 },
  { name: 'but a fifth of its room at most', lane: { usualMs: 0 }, quota: 1000, want: 200 },
  { name: 'and 2 MiB of payloads', lane: { usualMs: 1, usualBytes: 1024 * 1024 }, quota: 1000, want: 2 },
  { name: 'so a crowded worker leases none ahead', lane: { usualMs: 1 }, quota: 4, want: 0 },
])('$name', ({ lane, quota, want }) =>
  expect(leasesAhead({ limit: 10, slow: false, usualBytes: 1000, ...lane }, quota)).toBe(want),
);
