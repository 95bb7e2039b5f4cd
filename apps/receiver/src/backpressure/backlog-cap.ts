import { Injectable } from '@nestjs/common';
import { Database } from '@waybill/ledger';
import type { AccountConfiguration } from '../configuration/configuration';
import { inTime, tryAgain } from '../intake/in-time';

interface Tally {
  revision: number;
  expiresAt: number;
  counted: Promise<number>;
  /** Messages that this process has let in since the count. */
  added: number;
}

const TALLY_LIFE_MS = 250;
const COUNT_TIMEOUT_MS = 4000;

// Stops at the cap, so that its cost does not grow with the backlog.
const COUNT = `
  with lanes as (select array(select id::text from endpoints where account_id = $1) as ids)
  select count(*)::int as count from (
    (select message_id from due where endpoint_id = any ((select ids from lanes)::text[]) limit $2)
    union (select message_id from leases where endpoint_id = any ((select ids from lanes)::text[]) limit $2)
    union (select message_id from key_queue where endpoint_id = any ((select ids from lanes)::text[]) limit $2)
  ) as unfinished`;

/** Holds publishers to their account's `maxBacklog`. The count is a moment old, so the cap is close but not exact. */
@Injectable()
export class BacklogCap {
  private readonly tallies = new Map<string, Tally>();

  constructor(private readonly db: Database) {}

  async admit(account: AccountConfiguration, cap: number, messages: number): Promise<void> {
    const tally = this.tallyOf(account, cap);
    if ((await tally.counted) + tally.added >= cap) {
      const detail = `The account has reached its maxBacklog of ${cap} waiting messages. Send this once some are delivered.`;
      throw tryAgain(429, 'backlog_full', detail, 5);
    }
    tally.added += messages;
  }

  /** For when messages that were let in were not stored after all. */
  recount(accountId: string): void {
    this.tallies.delete(accountId);
  }

  private tallyOf({ id, revision }: AccountConfiguration, cap: number): Tally {
    const known = this.tallies.get(id);
    if (known?.revision === revision && performance.now() < known.expiresAt) return known;
    const counted = inTime(COUNT_TIMEOUT_MS, this.db.query<{ count: number }>(COUNT, [id, cap]))
      .then(([row]) => row?.count ?? 0)
      .finally(() => (tally.expiresAt = performance.now() + TALLY_LIFE_MS));
    const tally: Tally = { revision, expiresAt: Infinity, counted, added: 0 };
    this.tallies.set(id, tally);
    return tally;
  }
}
