import type { Database } from '@waybill/ledger';

/** Small tables whose rows live for moments. Autovacuum looks at them once a minute, which is far too seldom. */
const HOT_TABLES = ['due', 'leases', 'key_queue', 'attempt_tallies', 'event_tallies'];

const CHURNED_ROWS = 2000;
/** Each vacuum reads the whole index, so a long backlog is left until more of it has gone. */
const CHURNED_SHARE = 0.05;

export async function vacuumChurned(db: Database): Promise<void> {
  const churned = await db.query<{ name: string }>(
    `select name from unnest($1::text[]) as name
      where pg_stat_get_dead_tuples(name::regclass) >= $2 + $3::float8 * pg_stat_get_live_tuples(name::regclass)`,
    [HOT_TABLES, CHURNED_ROWS, CHURNED_SHARE],
  );
  for (const { name } of churned) await db.query(`vacuum (skip_locked) ${name}`);
}
