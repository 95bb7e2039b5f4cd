import { Problem } from '@waybill/domain';

export const DATABASE_TIMEOUT = 'database_timeout';

export function tryAgain(status: number, code: string, detail: string, afterSeconds: number): Problem {
  return new Problem(status, code, detail, { headers: { 'retry-after': String(afterSeconds) } });
}

/** Stops waiting for a hung database sooner than its driver would. The statement may still commit. */
export function inTime<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const detail = 'The database did not answer in time. Send the request again.';
    const timer = setTimeout(() => reject(tryAgain(503, DATABASE_TIMEOUT, detail, 5)), timeoutMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
