import type { Database, Queryable } from '@waybill/ledger';

/** Runs `work` while no replay or backfill is between claiming a payload and committing: see claim_payload.sql. */
export function withoutReplays<Result>(db: Database, work: (tx: Queryable) => Promise<Result>): Promise<Result> {
  return db.transaction(async (tx) => {
    // New replays queue behind this request, so it must not wait long for an old one.
    await tx.query(`set local lock_timeout = '2s'; select pg_advisory_xact_lock(hashtext('waybill.retention'))`);
    return work(tx);
  });
}
