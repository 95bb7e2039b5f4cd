import { Injectable } from '@nestjs/common';
import { Clock, lowestUuidAt, newUuid, type Uuid } from '@waybill/domain';
import { changeMessages, Database, type Queryable } from '@waybill/ledger';
import { Log, Telemetry } from '@waybill/service';
import { BATCH_ROWS, Batches, NIL_UUID } from '../batches';

const CANCELLED_AT_ONCE = 200;

/** Takes messages that have passed their retention out of their lanes, and leaves a record for an alert. */
@Injectable()
export class UnsentMessages {
  private readonly expired: ReturnType<Telemetry['counter']>;

  constructor(
    private readonly db: Database,
    private readonly batches: Batches,
    private readonly clock: Clock,
    private readonly log: Log,
    telemetry: Telemetry,
  ) {
    this.expired = telemetry.counter('waybill_messages_expired_total', 'Messages that passed their retention unsent.');
  }

  /** False while one of them is on the wire: its worker still needs its rows. */
  async expire(beforeMs: number): Promise<boolean> {
    const before = lowestUuidAt(beforeMs);
    let allLeft = true;
    await this.batches.walk(NIL_UUID, async (after) => {
      const [last] = await this.db.query<{ id: Uuid }>(
        `select event_id as id
           from (select event_id from messages where event_id > $1 and event_id < $2 order by event_id limit $3) next
          order by event_id desc limit 1`,
        [after, before, BATCH_ROWS],
      );
      if (!last) return undefined;
      const waiting = await this.waitingIn(after, last.id);
      for (let start = 0; start < waiting.length; start += CANCELLED_AT_ONCE) {
        await this.cancel(waiting.slice(start, start + CANCELLED_AT_ONCE));
      }
      if (waiting.length > 0 && (await this.waitingIn(after, last.id)).length > 0) allLeft = false;
      return last.id;
    });
    return allLeft && (await this.db.query('select from leases where event_id < $1 limit 1', [before])).length === 0;
  }

  private async waitingIn(after: Uuid, last: Uuid): Promise<Uuid[]> {
    const rows = await this.db.query<{ id: Uuid }>(
      `select id from messages where event_id > $1 and event_id <= $2
          and (state in ('pending', 'retrying', 'held') or replays_owed > 0) order by id`,
      [after, last],
    );
    return rows.map(({ id }) => id);
  }

  private async cancel(messageIds: Uuid[]): Promise<void> {
    const nowMs = this.clock.now();
    const count = await this.db.transaction(async (tx) => {
      const changes = await changeMessages(tx, { action: 'cancel', messageIds, nowMs, terminalReason: 'expired' });
      const cancelled = changes.filter(({ changed }) => changed).map(({ messageId }) => messageId);
      await record(tx, cancelled, nowMs);
      return cancelled.length;
    });
    if (count === 0) return;
    this.expired.add(count);
    this.log.warn({ messages: count }, 'Messages passed their retention unsent');
  }
}

function record(tx: Queryable, messageIds: Uuid[], nowMs: number): Promise<unknown> {
  return tx.query(
    `insert into expirations (id, account_id, endpoint_id, messages, example_message_id)
     select ($2::uuid[])[row_number() over ()], account_id, endpoint_id, count(*), min(id::text)::uuid
       from messages where id = any($1::uuid[]) group by account_id, endpoint_id`,
    [messageIds, messageIds.map(() => newUuid(nowMs))],
  );
}
