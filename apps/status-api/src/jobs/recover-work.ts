import { Injectable } from '@nestjs/common';
import { DEAD_LETTER_STATES, type Uuid } from '@waybill/domain';
import { changeMessages, Database, type Endpoint } from '@waybill/ledger';
import { CoreSettings } from '@waybill/service';
import { claimPayloads } from '../replays/claim-payloads';
import { type Batch, BATCH_SIZE, type JobWork, type Span } from './job-work';
import type { JobEstimateDto } from './job.dto';

// One that already awaits a replay is left out, so that recovering twice does not send twice.
const DEAD_LETTERS = `messages where endpoint_id = $1 and account_id = $2 and id > $3 and id < $4 and replays_owed = 0`;

/** Replays an endpoint's dead letters, oldest first. */
@Injectable()
export class RecoverWork implements JobWork {
  readonly action = 'message.replay';

  constructor(
    private readonly db: Database,
    private readonly settings: CoreSettings,
  ) {}

  async estimate({ id, accountId }: Endpoint, { after, before }: Span): Promise<JobEstimateDto> {
    const [row] = await this.db.reads.query<{ total: number }>(
      `select count(*)::integer as total from ${DEAD_LETTERS} and unusual_state = any ($5)`,
      [id, accountId, after, before, DEAD_LETTER_STATES],
    );
    return { total: row?.total ?? 0, exact: true };
  }

  async nextBatch({ id, accountId }: Endpoint, { after, before }: Span): Promise<Batch> {
    // Each state is read by itself, in the order of its index: together they would be sorted anew for every batch.
    const letters = await this.db.reads.query<{ id: Uuid; eventId: Uuid }>(
      `select letter.id, event_id as "eventId" from unnest($5::text[]) as wanted (state)
       cross join lateral (
         select id, event_id from ${DEAD_LETTERS} and unusual_state = wanted.state order by id limit $6
       ) as letter
       order by letter.id limit $6`,
      [id, accountId, after, before, DEAD_LETTER_STATES, BATCH_SIZE],
    );
    return {
      nextCursor: letters[BATCH_SIZE - 1]?.id,
      queue: async (tx, nowMs) => {
        const claimed = await claimPayloads(
          tx,
          letters.map(({ eventId }) => eventId),
          nowMs - this.settings.payloadRetentionMs,
        );
        const messageIds = letters.filter(({ eventId }) => claimed.has(eventId)).map((letter) => letter.id);
        const changes = await changeMessages(tx, { action: 'replay', messageIds, nowMs });
        return {
          messageIds: changes.filter(({ changed }) => changed).map(({ messageId }) => messageId),
          expired: letters.length - messageIds.length,
        };
      },
    };
  }
}
