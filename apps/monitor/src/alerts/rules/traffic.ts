import {
  type Counts,
  DAY_MS,
  emptyFigures,
  type ErrorFacts,
  HOUR_MS,
  startOf,
  SURGE_WINDOW_MS,
  type Tally,
} from '@waybill/domain';
import { type Queryable, type RollupFilter, totalRollups } from '@waybill/ledger';

/** Looks up the counts of an endpoint or source. An id may have been another account's before. */
export type Totals = (key: string, accountId: string) => Counts;

const NOTHING = emptyFigures();

export async function readTotals(db: Queryable, filter: RollupFilter): Promise<Totals> {
  const rows = filter.keys?.length === 0 ? [] : await totalRollups(db, filter);
  const bySubject = new Map(rows.map((row) => [`${row.accountId}/${row.key}`, row]));
  return (key, accountId) => bySubject.get(`${accountId}/${key}`) ?? NOTHING;
}

export interface Traffic extends ErrorFacts {
  deadLetters: Tally;
}

/** The recent traffic of endpoints or sources beside that of the day before. */
export async function readTraffic(
  db: Queryable,
  { dimension, keys, nowMs }: { dimension: 'endpoint' | 'source'; keys: string[]; nowMs: number },
): Promise<(key: string, accountId: string) => Traffic> {
  const sinceMs = nowMs - SURGE_WINDOW_MS;
  const untilMs = startOf(HOUR_MS, sinceMs);
  const recent = await readTotals(db, { period: 'minute', dimension, keys, sinceMs });
  const dayBefore = await readTotals(db, { period: 'hour', dimension, keys, sinceMs: untilMs - DAY_MS, untilMs });

  return (key, accountId) => {
    const tally = (count: (counts: Counts) => number): Tally => ({
      recent: count(recent(key, accountId)),
      dayBefore: count(dayBefore(key, accountId)),
    });
    return {
      attempts: tally(({ attempts }) => attempts),
      failures: tally(({ attempts, ok }) => attempts - ok),
      deadLetters: tally(({ deadLetters }) => deadLetters),
    };
  };
}
