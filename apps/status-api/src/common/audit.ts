import { Injectable } from '@nestjs/common';
import { Clock, newUuid } from '@waybill/domain';
import type { Queryable } from '@waybill/ledger';

export interface Change {
  /** `noun.verb`, such as `endpoint.pause`. */
  action: string;
  /** The id as callers know it, with its prefix. */
  target: string;
  accountId: string | null;
  reason?: string | null;
  /** Never a secret or a payload's value: name the fields that changed instead. */
  detail?: Record<string, unknown>;
}

@Injectable()
export class Audit {
  constructor(private readonly clock: Clock) {}

  /** Pass the transaction that makes the changes, so that neither is kept without the other. */
  async record(tx: Queryable, actor: { name: string }, ...changes: Change[]): Promise<void> {
    const nowMs = this.clock.now();
    const rows = changes.map((change) => ({ ...change, id: newUuid(nowMs) }));
    await tx.query(
      `insert into audit (id, at, actor, action, reason, target, account_id, detail)
       select id, $1::timestamptz, $2::text, action, reason, target, "accountId", detail
       from jsonb_to_recordset($3::jsonb) as (id uuid, action text, reason text, target text, "accountId" text, detail jsonb)`,
      [new Date(nowMs).toISOString(), actor.name, JSON.stringify(rows)],
    );
  }
}
