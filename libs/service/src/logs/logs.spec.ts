import { BatchedStream } from './batched-stream';
import { describeError } from './describe-error';
import { createLog } from './log';

function thrownBy(action) {
  try {
    action();
  } catch (error) {
    return error;
  }
}

it.each([
  ['its own fields', Object.assign(new Error('Refused'), { detail: 'Key (a)=(canary)', input: 'canary' })],
  ['a password in a URL', new Error('Cannot reach amqp://user:canary@broker/vhost')],
  ['a path or query', new Error('POST https://hooks.example/canary?token=canary failed')],
  ['its cause', new Error('Failed', { cause: new Error('https://hooks.example/canary') })],
  ['a value that PostgreSQL refused', Object.assign(new Error('bad "canary"'), { severity: 'ERROR', code: '22P02' })],
  ["Prisma's arguments", Object.assign(new Error('{\n    at canary\n}'), { name: 'PrismaClientValidationError' })],
  ['text that is not JSON', thrownBy(() => JSON.parse('canary'))],
  ['a bad argument', thrownBy(() => Buffer.alloc('canary'))],
  ['an object that is no error', { secret: 'canary' }],
])('describes an error without %s', (_, error) => {
  expect(JSON.stringify(describeError(error))).not.toContain('canary');
});

it('keeps what is needed to find a fault', () => {
  const cause = Object.assign(new Error('No route to https://hooks.example/a'), { code: 'EHOSTUNREACH' });
  expect(describeError(new TypeError('Failed', { cause }))).toMatchObject({
    type: 'TypeError',
    message: 'Failed',
    stack: expect.stringContaining('logs.spec.ts'),
    cause: { code: 'EHOSTUNREACH', message: 'No route to https://hooks.example' },
  });
});

it('writes JSON lines, with errors filtered even where no message is given', () => {
  const lines = [];
  const log = createLog('info', { write: (line) => lines.push(JSON.parse(line)) });
  const err = new Error('https://hooks.example/canary');
  log.debug('unseen');
  log.child({ worker: 'w' }).error({ err }, 'Failed');
  log.error(err);
  expect(lines).toMatchObject([
    { level: 'error', worker: 'w', msg: 'Failed', time: expect.stringMatching(/Z$/) },
    { err: { type: 'Error' } },
  ]);
  expect(JSON.stringify(lines)).not.toContain('canary');
});

describe('batching', () => {
  beforeEach(() => jest.useFakeTimers());
  afterEach(() => jest.useRealTimers());

  it('writes the lines of 50 ms at once, then keeps no timer', () => {
    const write = jest.fn();
    const stream = new BatchedStream({ write });
    stream.write('a\n');
    stream.write('b\n');
    jest.advanceTimersByTime(50);
    expect([write.mock.calls, jest.getTimerCount()]).toEqual([[['a\nb\n']], 0]);
  });

  it('does not wait with a full batch', () => {
    const write = jest.fn();
    new BatchedStream({ write }).write('a'.repeat(64 * 1024));
    expect(write).toHaveBeenCalledTimes(1);
  });
});
