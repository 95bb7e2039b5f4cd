import { type AllowanceKind, spendAllowance, type Spending } from '@waybill/domain';
import type { Database } from '@waybill/ledger';

/** Takes one from what an account may be sent. Kept in the ledger, so that a restart grants no new burst. */
export function spend(db: Database, accountId: string, kind: AllowanceKind, nowMs: number): Promise<Spending> {
  return db.transaction(async (tx) => {
    const [allowance] = await tx.query<{ wholeAtMs: number }>(
      `insert into alert_allowances as a (account_id, kind, whole_at) select id, $2, $3 from accounts where id = $1
       on conflict (account_id, kind) do update set whole_at = a.whole_at
       returning milliseconds(whole_at) as "wholeAtMs"`,
      [accountId, kind, new Date(nowMs)],
    );
    const spending = spendAllowance(kind, allowance?.wholeAtMs ?? nowMs, nowMs);
    if (spending.granted) {
      await tx.query('update alert_allowances set whole_at = $3 where account_id = $1 and kind = $2', [
        accountId,
        kind,
        new Date(spending.wholeAtMs),
      ]);
    }
    return spending;
  });
}
