import { endpointTrouble, sourceTrouble } from './attention';

const healthy = { state: 'active', breakerOpen: false, consecutiveFailures: 0, overdueMs: 0, attempts: 100, failed: 0 };

it.each([
  { signs: {}, want: null },
  { signs: { failed: 1, consecutiveFailures: 1 }, want: null },
  { signs: { failed: 5 }, want: 'errors' },
  { signs: { failed: 3, consecutiveFailures: 3 }, want: 'failing' },
  { signs: { attempts: 1, failed: 1, consecutiveFailures: 1 }, want: 'failing' },
  { signs: { breakerOpen: true, consecutiveFailures: 10 }, want: 'breaker_open' },
  { signs: { overdueMs: 60_000 }, want: 'behind' },
  { signs: { state: 'paused', breakerOpen: true }, want: 'paused' },
  { signs: { state: 'disabled', breakerOpen: true }, want: 'disabled' },
])('calls an endpoint with $signs $want', ({ signs, want }) => {
  expect(endpointTrouble({ ...healthy, ...signs })).toBe(want);
});

it.each([
  { signs: {}, want: null },
  { signs: { failed: 50 }, want: 'errors' },
  { signs: { failed: 50, refused: 1 }, want: 'refusals' },
  { signs: { silent: true, refused: 1 }, want: 'silent' },
])('calls a source with $signs $want', ({ signs, want }) => {
  expect(sourceTrouble({ silent: false, refused: 0, attempts: 100, failed: 0, ...signs })).toBe(want);
});
