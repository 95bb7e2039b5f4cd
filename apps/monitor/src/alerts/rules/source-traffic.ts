import {
  authRejections,
  DAY_MS,
  errorRate,
  HOUR_MS,
  MINUTE_MS,
  type SourceObjective,
  sourceSilent,
  SURGE_WINDOW_MS,
  type Tally,
} from '@waybill/domain';
import type { Pass } from './endpoint-traffic';
import { readTraffic } from './traffic';

interface WatchedSource {
  sourceId: string;
  accountId: string;
  objective: SourceObjective | null;
  quietSinceMs: number;
  rejections: Tally;
  /** Read only for a source that has been silent for the window. */
  hours: [number, number][] | null;
  minutes: number[] | null;
}

/** The rules that compare a source with its own traffic, or with its objective. */
export async function checkSources(pass: Pass): Promise<void> {
  const { db, findings, nowMs } = pass;
  const sources = await readSources(pass);
  const keys = sources.filter(({ objective }) => objective?.maxErrorPercent != null).map(({ sourceId }) => sourceId);
  const trafficOf = await readTraffic(db, { dimension: 'source', keys, nowMs });

  for (const source of sources) {
    const { sourceId, accountId, objective, quietSinceMs, rejections } = source;
    const name = `Source ${sourceId}`;
    const activity = {
      sourceId,
      quietSinceMs,
      maxSilenceSeconds: objective?.maxSilenceSeconds,
      eventsByHour: new Map(source.hours),
      longestPauseMs: longestPauseMs(source.minutes ?? []),
    };
    const errors = { ...trafficOf(sourceId, accountId), maxErrorPercent: objective?.maxErrorPercent };
    findings.check('source_silent', source, (standing) => sourceSilent(activity, pass, standing));
    findings.check('auth_rejections', source, (standing) => authRejections(name, rejections, standing));
    findings.check('error_rate', source, (standing) => errorRate(name, errors, standing));
  }
}

function readSources({ db, nowMs, windowMs }: Pass): Promise<WatchedSource[]> {
  const itsRollups = `dimension = 'source' and key = s.id and account_id = s.account_id and events > 0`;
  return db.query<WatchedSource>(
    `select s.id as "sourceId", s.account_id as "accountId", objective, milliseconds(quiet.since) as "quietSinceMs",
       (select json_build_object('recent', coalesce(sum(count) filter (where minute >= $1), 0),
                                 'dayBefore', coalesce(sum(count) filter (where minute < $1), 0))
        from refusal_counts where source_id = s.id and status = 401 and minute >= $1::timestamptz - interval '24 hours'
       ) as rejections,
       (select json_agg(array[milliseconds(at), events]) from hour_rollups
        where quiet.since <= $2 and ${itsRollups} and at >= $3) as hours,
       (select json_agg(milliseconds(at) order by at) from minute_rollups
        where quiet.since <= $2 and ${itsRollups} and at >= quiet.since - interval '3 hours') as minutes
     from sources s cross join lateral (
       select coalesce((select last_event_at from hour_rollups where ${itsRollups} order by at desc limit 1), created_at)
       offset 0
     ) as quiet (since)`,
    [nowMs - SURGE_WINDOW_MS, nowMs - windowMs, nowMs - 8 * DAY_MS - HOUR_MS].map((atMs) => new Date(atMs)),
  );
}

function longestPauseMs(busyMinutes: number[]): number {
  return Math.max(0, ...busyMinutes.map((atMs, index) => atMs - (busyMinutes[index - 1] ?? atMs) - MINUTE_MS));
}
