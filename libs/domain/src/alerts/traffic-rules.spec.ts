import { DAY_MS, HOUR_MS, MINUTE_MS } from '../time';
import { responsesCollapsed } from './response-collapse';
import { sourceSilent } from './source-silence';
import { authRejections, deadLetters, errorRate } from './surge-rules';

const open = (baseline) => (baseline === undefined ? undefined : { openedAtMs: 0, baseline });

it.each([
  { rule: authRejections, recent: 9, dayBefore: 0, want: false },
  { rule: authRejections, recent: 10, dayBefore: 0, want: true },
  { rule: authRejections, recent: 59, dayBefore: 144 * 20, want: false },
  { rule: authRejections, recent: 60, dayBefore: 144 * 20, want: true },
  { rule: authRejections, recent: 5, dayBefore: 0, baseline: 0, want: true },
  { rule: authRejections, recent: 4, dayBefore: 0, baseline: 0, want: false },
  { rule: authRejections, recent: 100, dayBefore: 144 * 100, baseline: 0, want: true },
  { rule: deadLetters, recent: 4, dayBefore: 0, want: false },
  { rule: deadLetters, recent: 5, dayBefore: 0, want: true },
  { rule: deadLetters, recent: 12, dayBefore: 144 * 10, want: false },
])('$rule.name: $recent after $dayBefore, open at $baseline: $want', ({ rule, baseline, want, ...tally }) => {
  expect(rule('X', tally, open(baseline)) !== undefined).toBe(want);
});

it.each([
  { name: 'too few attempts to tell', attempts: 19, failures: 19, want: false },
  { name: 'half fail', attempts: 100, failures: 50, want: false },
  { name: 'over half fail', attempts: 100, failures: 51, want: true },
  { name: 'about as many fail as usual', attempts: 100, failures: 60, usual: 45, want: false },
  { name: 'nearly all fail, as ever', attempts: 100, failures: 95, usual: 95, want: true },
  { name: 'the objective is missed', attempts: 100, failures: 6, objective: 5, want: true },
  { name: 'the objective is met', attempts: 100, failures: 70, objective: 80, want: false },
  { name: 'open and a little under', attempts: 10, failures: 5, baseline: 0, want: true },
  { name: 'open and well under', attempts: 100, failures: 40, baseline: 0, want: false },
])('error_rate when $name: $want', ({ attempts, failures, usual = 0, objective, baseline, want }) => {
  const facts = {
    attempts: { recent: attempts, dayBefore: 100 },
    failures: { recent: failures, dayBefore: usual },
    maxErrorPercent: objective,
  };
  expect(errorRate('X', facts, open(baseline)) !== undefined).toBe(want);
});

describe('source_silent', () => {
  const windowMs = 15 * MINUTE_MS;
  const at = (text) => Date.parse(`2030-01-${text}:00Z`);
  const always = () => 600;
  // Until ten past six. The 14th is a Monday.
  const officeHours = (date) => (date.getUTCDay() % 6 === 0 ? 0 : ({ 18: 100 }[date.getUTCHours()] ?? daytime(date)));
  const daytime = (date) => (date.getUTCHours() >= 9 && date.getUTCHours() < 18 ? 600 : 0);

  function judge({ traffic, last, nowMs, days = 9, standing, ...rest }) {
    const eventsByHour = new Map();
    for (let hourMs = at(`${last.slice(0, 5)}:00`); hourMs > at(last) - days * DAY_MS; hourMs -= HOUR_MS) {
      if (traffic(new Date(hourMs)) > 0) eventsByHour.set(hourMs, traffic(new Date(hourMs)));
    }
    const source = { sourceId: 's', quietSinceMs: at(last), longestPauseMs: 0, eventsByHour, ...rest };
    return sourceSilent(source, { nowMs, windowMs }, standing) !== undefined;
  }

  it.each([
    { name: 'steady traffic stops', traffic: always, last: '16T03:00', now: '16T03:15', want: true },
    { name: 'the window is not over', traffic: always, last: '16T03:00', now: '16T03:14', want: false },
    { name: 'an office stops at noon', traffic: officeHours, last: '14T12:00', now: '14T12:15', want: true },
    { name: 'an office does not open', traffic: officeHours, last: '15T18:10', now: '16T10:15', want: true },
    { name: 'a trickle pauses', traffic: () => 4, last: '16T03:00', now: '16T05:00', want: false },
    { name: 'a trickle stops', traffic: () => 4, last: '16T03:00', now: '16T09:00', want: true },
    {
      name: 'batches are hourly',
      traffic: always,
      longestPauseMs: HOUR_MS,
      last: '16T03:00',
      now: '16T03:59',
      want: false,
    },
    { name: 'a new, busy source stops', traffic: always, days: 0.2, last: '16T09:00', now: '16T09:15', want: true },
    { name: 'a new, calm source stops', traffic: () => 9, days: 0.2, last: '16T09:00', now: '16T19:00', want: false },
    { name: 'it never had an event', traffic: () => 0, last: '10T09:00', now: '16T09:00', want: false },
    {
      name: 'its objective is missed',
      traffic: () => 0,
      maxSilenceSeconds: 60,
      last: '16T09:00',
      now: '16T09:02',
      want: true,
    },
    {
      name: 'its objective is met',
      traffic: always,
      maxSilenceSeconds: 7200,
      last: '16T09:00',
      now: '16T10:00',
      want: false,
    },
  ])('when $name: $want', ({ now, want, ...source }) => {
    expect(judge({ ...source, nowMs: at(now) })).toBe(want);
  });

  it.each([
    { name: 'night', last: '15T18:10', until: '16T09:05' },
    { name: 'weekend', last: '18T18:10', until: '21T09:05' },
  ])('never pages in an ordinary $name', ({ last, until }) => {
    const moments = Array.from(
      { length: (at(until) - at(last)) / (5 * MINUTE_MS) },
      (_, step) => at(last) + step * 5 * MINUTE_MS,
    );
    expect(moments.filter((nowMs) => judge({ traffic: officeHours, last, nowMs }))).toEqual([]);
  });

  it('stays open until an event comes, however usual the silence has become', () => {
    const source = { traffic: () => 0, nowMs: at('28T12:00'), standing: { openedAtMs: at('14T12:15') } };
    expect([judge({ ...source, last: '14T12:00' }), judge({ ...source, last: '28T11:00' })]).toEqual([true, false]);
  });
});

it.each([
  { name: 'nearly all accounts at once', lost: 16, answering: 4, want: true },
  { name: 'many, but not most', lost: 400, answering: 400, want: false },
  { name: 'one huge account', lost: 800, accounts: 1, answering: 0, want: false },
  { name: 'all of a few accounts', lost: 9, answering: 0, want: false },
  { name: 'accounts that share a host', lost: 50, hosts: 1, answering: 0, want: false },
  { name: 'accounts that failed long ago', lost: 50, okAgoMs: HOUR_MS, answering: 0, want: false },
  { name: 'half, once it is open', lost: 10, answering: 10, isOpen: true, want: true },
])('responses_collapsed for $name: $want', ({ lost, answering, accounts, hosts, okAgoMs = 0, isOpen, want }) => {
  const tried = Array.from({ length: lost + answering }, (_, index) => ({
    accountId: `a${index % (accounts ?? Infinity)}`,
    host: `h${index % (hosts ?? Infinity)}:${index}`,
    answered: index < lost ? 0 : 1,
    lastOkAtMs: DAY_MS - okAgoMs,
  }));
  expect(responsesCollapsed(tried, DAY_MS, isOpen && { openedAtMs: DAY_MS }) !== undefined).toBe(want);
});
