import type { LoggerService } from '@nestjs/common';
import type { Log } from './log';

/** Sends Nest's own messages to the log. What it calls `log` is a line for each route and module, so that is debug. */
export function nestLog(log: Log): LoggerService {
  const at =
    (level: 'fatal' | 'error' | 'warn' | 'debug' | 'trace') =>
    (message: unknown, ...rest: unknown[]): void => {
      const context = rest.at(-1);
      if (typeof message === 'string') log[level]({ context }, message);
      else log[level]({ context, err: message }, 'Nest reported an error');
    };
  return {
    fatal: at('fatal'),
    error: at('error'),
    warn: at('warn'),
    log: at('debug'),
    debug: at('debug'),
    verbose: at('trace'),
  };
}
