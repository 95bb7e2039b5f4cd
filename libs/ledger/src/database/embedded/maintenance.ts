import type { Queryable } from '../database';

// Bounds the log that a start after a crash must replay.
const CHECKPOINT_AFTER_BYTES = 8 * 1024 * 1024;

/** Does the work of autovacuum and the checkpointer, which the embedded database lacks. */
export async function maintain(db: Queryable): Promise<void> {
  await db.query('select pg_stat_force_next_flush()');
  const tables = await db.query<{ name: string }>(
    `select relid::regclass::text as name from pg_stat_all_tables
     where schemaname <> 'pg_toast'
       and (n_dead_tup > 200 + 0.1 * n_live_tup or n_ins_since_vacuum > 1000 + 0.2 * n_live_tup)`,
  );
  // One statement each, so that other queries get the connection in between.
  for (const { name } of tables) await db.query(`vacuum (analyze) ${name}`);

  const behind = await db.query('select from pg_control_checkpoint() where pg_current_wal_lsn() - redo_lsn > $1', [
    CHECKPOINT_AFTER_BYTES,
  ]);
  if (behind.length > 0) await db.query('checkpoint');
}
