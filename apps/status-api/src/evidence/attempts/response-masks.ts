import { Injectable } from '@nestjs/common';
import { pathsAddedSince, PayloadVault } from '@waybill/blobs';
import { echoMasker, MASK, maskBody, Problem, type Uuid } from '@waybill/domain';
import { Database, type Event } from '@waybill/ledger';
import { currentMasks } from '../payloads/current-masks';
import { readPayload } from '../payloads/stored-payload';
import type { AttemptOfEvent } from './attempt.dto';

/** How much payload one page may read to find what its responses echo. A single attempt is always within it. */
const BUDGET_BYTES = 32 * 1024 * 1024;

type Mask = (response: Buffer) => Buffer;
const hideWhole: Mask = () => Buffer.from(MASK);

/** The worker masked each response under the paths of its event's receipt. This applies those added since. */
@Injectable()
export class ResponseMasks {
  constructor(
    private readonly db: Database,
    private readonly vault: PayloadVault,
  ) {}

  async apply(attempts: AttemptOfEvent[]): Promise<AttemptOfEvent[]> {
    const masks = await this.masksFor(attempts.filter(quotesEndpoint));
    return attempts.map((attempt) => {
      // An attempt that was on the wire during an erasure may have been written after it.
      if (attempt.event?.erasedAt)
        return { ...attempt, responseBody: null, errorDetail: isRedirect(attempt) ? null : attempt.errorDetail };
      const mask = masks.get(attempt.id);
      return mask ? masked(attempt, mask) : attempt;
    });
  }

  private async masksFor(attempts: AttemptOfEvent[]): Promise<Map<Uuid, Mask>> {
    const masks = new Map<Uuid, Mask>();
    if (attempts.length === 0) return masks;
    const pathsOf = await currentMasks(
      this.db.reads,
      attempts.map((attempt) => attempt.event ?? attempt),
    );
    const events = new Map(
      attempts.flatMap(({ event }) => (event && pathsOf(event).length > 0 ? [[event.id, event]] : [])),
    );
    const byEvent = await this.masksOfEvents(events, pathsOf);
    for (const attempt of attempts) {
      const mask = attempt.event ? byEvent.get(attempt.event.id) : pathsOf(attempt).length > 0 && hideWhole;
      if (mask) masks.set(attempt.id, mask);
    }
    return masks;
  }

  private async masksOfEvents(events: Map<Uuid, Event>, pathsOf: (event: Event) => string[]): Promise<Map<Uuid, Mask>> {
    const masks = new Map<Uuid, Mask>();
    if (events.size === 0) return masks;
    const rows = await this.db.reads.query<{ id: Uuid; maskedPaths: string[] | null }>(
      'select event_id as id, masked_paths as "maskedPaths" from all_payloads where event_id = any($1::uuid[])',
      [[...events.keys()]],
    );
    const atReceipt = new Map(rows.map((row) => [row.id, row]));
    const gone = [...events.values()].filter(({ id }) => !atReceipt.has(id));
    // Without the payload there is no telling which words of a response are its values.
    for (const id of await this.remaskedSince(gone)) masks.set(id, hideWhole);

    let spentBytes = 0;
    for (const event of events.values()) {
      const stored = atReceipt.get(event.id);
      const added = stored ? pathsAddedSince(stored, pathsOf(event)) : [];
      if (added.length === 0) continue;
      masks.set(event.id, spentBytes < BUDGET_BYTES ? await this.echoMask(event, added) : hideWhole);
      spentBytes += event.payloadBytes;
    }
    return masks;
  }

  private async echoMask(event: Event, paths: string[]): Promise<Mask> {
    const stored = await readPayload(this.db.reads, event.id, 'exact');
    if (!stored) return hideWhole;
    try {
      const body = await this.vault.open(event.id, stored);
      return echoMasker(maskBody(body, event.contentType, paths)?.values ?? []);
    } catch (error) {
      // The log must still open while the blob store is down.
      if (error instanceof Problem) return hideWhole;
      throw error;
    }
  }

  /** The events whose account or type has had its masks set since they were received. */
  private async remaskedSince(events: Event[]): Promise<Uuid[]> {
    if (events.length === 0) return [];
    const rows = await this.db.reads.query<{ id: Uuid }>(
      `select e.id from unnest($1::uuid[], $2::text[], $3::text[]) as e (id, account, type)
       where exists (
         select from audit a
         where a.target in (e.account, e.type) and a.id > e.id
           and (a.action = 'event_type.create' or a.detail -> 'fields' ? 'maskedPaths'))`,
      [events.map(({ id }) => id), events.map(({ accountId }) => accountId), events.map(({ type }) => type)],
    );
    return rows.map(({ id }) => id);
  }
}

/** A redirect's detail shows its `Location`, which the endpoint wrote as it did the body. */
function isRedirect({ errorClass }: AttemptOfEvent): boolean {
  return errorClass === 'redirect_blocked';
}

function quotesEndpoint(attempt: AttemptOfEvent): boolean {
  return Boolean(attempt.responseBody?.length) || isRedirect(attempt);
}

function masked(attempt: AttemptOfEvent, mask: Mask): AttemptOfEvent {
  const { responseBody, errorDetail } = attempt;
  return {
    ...attempt,
    responseBody: responseBody?.length ? new Uint8Array(mask(Buffer.from(responseBody))) : responseBody,
    errorDetail: errorDetail && isRedirect(attempt) ? mask(Buffer.from(errorDetail)).toString() : errorDetail,
  };
}
