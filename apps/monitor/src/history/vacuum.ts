import type { Database } from '@waybill/ledger';

/** Small tables whose rows live for moments. Autovacuum looks at them once a minute, which is far too seldom. */
const HOT_TABLES = ['due', 'leases', 'key_queue', 'attempt_tallies', 'event_tallies'];

const CHURNED_ROWS = 2000;
/** Each vacuum reads the whole index, so a long backlog is left until more of it has gone. */
const CHURNED_SHARE = 0.2;

export async function vacuumChurned(db: Database): Promise<void> {
  const churned = await db.query<{ name: string }>(
    `select name from unnest($1::text[]) as name
      where pg_stat_get_dead_tuples(name::regclass) >= $2 + $3::float8 * pg_stat_get_live_tuples(name::regclass)`,
    [HOT_TABLES, CHURNED_ROWS, CHURNED_SHARE],
  );
  for (const { name } of churned) await db.query(`vacuum (skip_locked) ${name}`);
}

const BLOATED_BYTES = 64 * 1024 * 1024;
/** Copying this many rows holds receipt and turns up for some tens of milliseconds. */
const FEW_ROWS = 20_000;
/** Dead rows are copied too while a transaction holds them. Under load, this many are a few vacuums' worth. */
const MOST_ROW_VERSIONS = 100_000;
const LOCK_NOT_AVAILABLE = '55P03';

/**
 * Rewrites the tables that a backlog or a held transaction has left large and nearly empty. Vacuum never shrinks an
 * index, and would go on reading all of it every few seconds.
 */
export async function shrinkEmptied(db: Database, bloatedBytes = BLOATED_BYTES): Promise<void> {
  const emptied = await db.query<{ name: string }>(
    `select name from unnest($1::text[]) as name
      where pg_stat_get_live_tuples(name::regclass) + pg_stat_get_dead_tuples(name::regclass) < $2
        and pg_total_relation_size(name::regclass) > $3`,
    [HOT_TABLES, MOST_ROW_VERSIONS, bloatedBytes],
  );
  for (const { name } of emptied) {
    await db
      .transaction(async (tx) => {
        // Everything queues behind the wait for this lock. By its index, the copy never visits the empty pages.
        await tx.query(`set local lock_timeout = '100ms'; set local enable_seqscan = off`);
        // The statistics are only estimates, and a crash resets them.
        if ((await tx.query(`select from ${name} offset ${FEW_ROWS} limit 1`)).length > 0) return;
        await tx.query(`cluster ${name} using ${name}_pkey`);
      })
      .catch((error: { code?: string }) => {
        if (error.code !== LOCK_NOT_AVAILABLE) throw error;
      });
  }
}
