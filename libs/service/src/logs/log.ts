import pino, { type DestinationStream, type LogFn } from 'pino';
import { BatchedStream } from './batched-stream';
import { describeError } from './describe-error';

/** Pass an error as `err`, and always with a message: pino would otherwise use the error's own, unfiltered. */
export abstract class Log {
  abstract readonly fatal: LogFn;
  abstract readonly error: LogFn;
  abstract readonly warn: LogFn;
  abstract readonly info: LogFn;
  abstract readonly debug: LogFn;
  abstract readonly trace: LogFn;
  abstract child(bindings: Record<string, unknown>): Log;
  abstract isLevelEnabled(level: string): boolean;
}

let stdout: BatchedStream | undefined;

export function createLog(level: string, stream: DestinationStream = batchedStdout()): Log {
  const logger: pino.Logger = pino(
    {
      level,
      formatters: { level: (label) => ({ level: label }) },
      timestamp: isoTimestamp(),
      serializers: {
        err: describeError,
        error: (error: unknown) => (error instanceof Error ? describeError(error) : error),
      },
    },
    stream,
  );
  return logger;
}

/** Writes out what waits for stdout. */
export function flushLogs(): void {
  stdout?.writeBatch();
}

function batchedStdout(): BatchedStream {
  if (!stdout) {
    stdout = new BatchedStream(pino.destination({ dest: 1, sync: true }));
    process.once('exit', flushLogs);
  }
  return stdout;
}

// A batch of receipts logs many lines in one millisecond, which share one formatted time.
function isoTimestamp(): () => string {
  let formattedMs = 0;
  let formatted = '';
  return () => {
    const nowMs = Date.now();
    if (nowMs !== formattedMs) {
      formattedMs = nowMs;
      formatted = `,"time":"${new Date(nowMs).toISOString()}"`;
    }
    return formatted;
  };
}
