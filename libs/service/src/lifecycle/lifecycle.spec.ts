import { Readiness } from '../health/readiness';
import { createLog } from '../logs/log';
import { Teardown } from '../start/teardown';
import { Lifecycle } from './lifecycle';

let lines, log, lifecycle;
const pass = (ms) => jest.advanceTimersByTimeAsync(ms);
const taking = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const forever = () => new Promise(() => {});

beforeEach(() => {
  jest.useFakeTimers();
  lines = [];
  log = createLog('info', { write: (line) => lines.push(JSON.parse(line)) });
  lifecycle = new Lifecycle(log);
});
afterEach(() => jest.useRealTimers());

it('runs a duty at the start, or after its interval when told to', async () => {
  const [prompt, delayed, monthly] = [jest.fn(), jest.fn(), jest.fn()];
  lifecycle.every('prompt', 1000, prompt);
  lifecycle.every('delayed', 1000, delayed, { delayFirst: true });
  lifecycle.every('monthly', 30 * 86_400_000, monthly);
  await pass(5000);
  lifecycle.start();
  await pass(2500);
  expect([prompt, delayed, monthly].map((duty) => duty.mock.calls.length)).toEqual([3, 2, 1]);
});

it('never overlaps a duty, even when it is run out of turn', async () => {
  const steps = [];
  lifecycle.every('slow', 10, async () => {
    steps.push('begin');
    await taking(1000);
    steps.push('end');
  });
  lifecycle.start();
  await pass(500);
  const outOfTurn = lifecycle.runNow('slow');
  await pass(1600);
  await outOfTurn;
  expect(steps).toEqual(['begin', 'end', 'begin', 'end', 'begin']);
});

it('logs a failing duty once a minute, and its recovery', async () => {
  const work = jest.fn().mockRejectedValue(new Error('Down'));
  lifecycle.every('flaky', 1000, work);
  lifecycle.start();
  await pass(90_500);
  await expect(lifecycle.runNow('flaky')).rejects.toThrow('Down');
  work.mockResolvedValue(undefined);
  await pass(5000);
  expect(lines.map(({ level, duty, failures }) => [level, duty, failures])).toEqual([
    ['error', 'flaky', 1],
    ['error', 'flaky', 61],
    ['info', 'flaky', 91],
  ]);
});

it('drains by finishing the run in progress and every hook, though one fails', async () => {
  const done = [];
  lifecycle.every('slow', 10, () => taking(1000).then(() => done.push('duty')));
  lifecycle.onDrain(() => Promise.reject(new Error('Broken')));
  lifecycle.onDrain(() => done.push('hook'));
  lifecycle.start();
  await pass(1);
  void lifecycle.drain().then(() => done.push('drained'));
  await pass(10_000);
  expect(done).toEqual(['hook', 'duty', 'drained']);
  expect(lines).toMatchObject([{ err: { message: 'Broken' } }]);
});

it('closes in reverse, past a step that hangs', async () => {
  const closed = [];
  const teardown = new Teardown(log);
  teardown.add('database', () => closed.push('database'));
  teardown.add('broker', forever);
  teardown.add('http', () => closed.push('http'));
  await Promise.all([teardown.run(), pass(2000)]);
  expect([closed, lines]).toMatchObject([['http', 'database'], [{ step: 'broker' }]]);
});

it('is not ready while a check hangs, and asks once for all who wait', async () => {
  const readiness = new Readiness(lifecycle.signal);
  const check = jest.fn(forever);
  readiness.add('store', check);
  const [report] = await Promise.all([readiness.report(), readiness.report(), pass(2000)]);
  expect(report).toEqual({ status: 'not_ready', checks: { store: 'down' } });
  expect(check).toHaveBeenCalledTimes(1);
});
