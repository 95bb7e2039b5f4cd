import { Injectable } from '@nestjs/common';
import { PayloadVault } from '@waybill/blobs';
import { Broker } from '@waybill/broker';
import { Clock, formatId, type Uuid } from '@waybill/domain';
import { changeMessages, Database, discardBlobsOf, eraseResponses, type Queryable } from '@waybill/ledger';
import type { Actor } from '@waybill/service';
import { AccountScope, Audit, notFound, uuidOf } from '../../common';
import type { EraseEventsDto, ErasureDto } from './erasure.dto';

@Injectable()
export class ErasureService {
  constructor(
    private readonly db: Database,
    private readonly scope: AccountScope,
    private readonly audit: Audit,
    private readonly vault: PayloadVault,
    private readonly broker: Broker,
    private readonly clock: Clock,
  ) {}

  /** Safe to repeat, and a repeat finishes an erasure that a failure cut short. */
  async erase(caller: Actor, { eventIds, reason }: EraseEventsDto): Promise<ErasureDto> {
    const events = await this.db.prisma.event.findMany({
      where: {
        id: { in: eventIds.map((id) => uuidOf('evt', id, 'eventIds')) },
        accountId: await this.scope.filter(caller),
      },
      select: { id: true },
    });
    if (events.length === 0) throw notFound('event');
    const ids = events.map(({ id }) => id);
    const nowMs = this.clock.now();

    const cancelled = await this.db.transaction(async (tx) => {
      const marked = await tx.query<{ id: Uuid; accountId: string }>(
        'update events set erased_at = $2 where id = any($1::uuid[]) and erased_at is null returning id, account_id as "accountId"',
        [ids, new Date(nowMs)],
      );
      await this.audit.record(
        tx,
        caller,
        ...marked.map(({ id, accountId }) => ({
          action: 'event.erase',
          target: formatId('evt', id),
          accountId,
          reason,
        })),
      );
      return this.eraseDeliveries(tx, ids, nowMs);
    });
    // Cancelling the first message of an ordering key makes the next one due.
    if (cancelled.length > 0) this.broker.publishWakeUp({ endpointIds: [...new Set(cancelled)], dueAtMs: nowMs });
    await this.erasePayloads(ids);

    const erased = ids.map((id) => formatId('evt', id));
    return { erased, notFound: eventIds.filter((id) => !erased.includes(id)), cancelledMessages: cancelled.length };
  }

  /** Gives the endpoint of each message that it cancelled. */
  private async eraseDeliveries(tx: Queryable, eventIds: Uuid[], nowMs: number): Promise<string[]> {
    const messages = await tx.query<{ id: Uuid; waiting: boolean }>(
      `select id, state in ('pending', 'retrying', 'held') or replays_owed > 0 as waiting from messages where event_id = any($1::uuid[])`,
      [eventIds],
    );
    // From here on the lanes' locks are held until the commit.
    await eraseResponses(
      tx,
      messages.map(({ id }) => id),
    );
    const messageIds = messages.filter(({ waiting }) => waiting).map(({ id }) => id);
    const changes = await changeMessages(tx, { action: 'cancel', messageIds, nowMs, terminalReason: 'erased' });
    return changes.filter(({ changed }) => changed).map(({ endpointId }) => endpointId);
  }

  /** A row that names a blob goes only after the blob, so that a repeat can still find it. */
  private async erasePayloads(eventIds: Uuid[]): Promise<void> {
    await this.deleteRows('event_id = any($1::uuid[]) and blob_key is null', eventIds);
    const offloaded = await this.db.prisma.anyPayload.findMany({
      where: { eventId: { in: eventIds } },
      select: { blobKey: true },
    });
    await Promise.all(offloaded.map((payload) => this.vault.erase(payload)));
    await this.deleteRows('event_id = any($1::uuid[])', eventIds);
  }

  /** The monitor removes each blob once more, since a rotation of the key may have just written it back. */
  private async deleteRows(condition: string, eventIds: Uuid[]): Promise<void> {
    // In the order in which retention moves a payload, so that one on the move is not missed.
    for (const table of ['payloads', 'kept_payloads']) {
      await this.db.query(
        `with deleted as (delete from ${table} where ${condition} returning blob_key) ${discardBlobsOf('deleted')}`,
        [eventIds],
      );
    }
  }
}
