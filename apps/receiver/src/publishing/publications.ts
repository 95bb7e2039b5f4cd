import { Injectable } from '@nestjs/common';
import { checkName, checkTypeName, describeViolation, formatId, LazyPayload, LIMITS, Problem } from '@waybill/domain';
import { BacklogCap } from '../backpressure/backlog-cap';
import type { Configuration } from '../configuration/configuration';
import type { Stored } from '../intake/intake';
import { checkContentType, subscribers, unionOfMasks, type Verdict, weightOf } from '../intake/verdict';

/** What a publisher says of its event, over HTTP or AMQP. */
export interface Labels {
  type: string;
  version: string | null;
  idempotencyKey: string | null;
  orderingKey: string | null;
  contentType: string | null;
}

export interface Publication {
  labels: Labels;
  body: Buffer;
  authentication: string;
  traceparent: string | null;
}

export interface PublishReceipt {
  id: string;
  duplicate: boolean;
  messages: { id: string; endpointId: string }[];
}

/** The rules for a publisher's event, whichever way it came. */
@Injectable()
export class Publications {
  constructor(private readonly backlog: BacklogCap) {}

  async judge({ shared, account }: Configuration, publication: Publication): Promise<Verdict> {
    if (!account) throw noSuchAccount();
    const { labels, body, authentication, traceparent } = publication;
    const { type, contentType, idempotencyKey, orderingKey } = labels;
    const payload = new LazyPayload(body, contentType);
    const entry = shared.catalog.get(type);
    const { version, violation } = entry?.conformance(labels.version, payload) ?? { version: labels.version };
    if (violation) {
      const detail = `The payload breaks the type's schema: ${describeViolation(violation)}.`;
      throw new Problem(422, 'schema_violation', detail, { fields: { path: violation.path } });
    }

    const endpoints = subscribers(account, { type, sourceId: null, payload });
    if (account.maxBacklog !== null && endpoints.length > 0) {
      await this.backlog.admit(account, account.maxBacklog, endpoints.length);
    }
    const maskedPaths = unionOfMasks(account.maskedPaths, entry?.maskedPaths);
    const events = [
      {
        type,
        version,
        idempotencyKey,
        orderingKey,
        body,
        contentType,
        maskedPaths,
        endpoints,
        held: false,
        remark: null,
      },
    ];
    const origin = { sourceId: null, authentication, headers: null, traceparent };
    return { shared, account, origin, events, weight: weightOf(events) };
  }
}

export function noSuchAccount(): Problem {
  return new Problem(404, 'not_found', 'There is no such account, or the key may not publish to it.');
}

export function checkLabels(
  type: string,
  given: { version: unknown; idempotencyKey: unknown; orderingKey: unknown; contentType: string | undefined },
): Labels {
  checkTypeName(type);
  return {
    type,
    version: optional(given.version, LIMITS.versionBytes, 'version', 'invalid_version'),
    idempotencyKey: optional(given.idempotencyKey, LIMITS.keyBytes, 'The idempotency key', 'invalid_idempotency_key'),
    orderingKey: optional(given.orderingKey, LIMITS.orderingKeyBytes, 'orderingKey', 'invalid_ordering_key'),
    contentType: checkContentType(given.contentType),
  };
}

/** Throws where the idempotency key was first used for something else. */
export function receiptOf({ record, earlier }: Stored): PublishReceipt {
  const { id, messages, type, payloadSha256 } = earlier ?? record;
  // An event past its retention leaves nothing to compare with.
  if (type !== null && (type !== record.type || payloadSha256 !== record.payloadSha256)) {
    const detail = 'The idempotency key was already used with another payload or type. Use a new key for a new event.';
    throw new Problem(409, 'idempotency_conflict', detail, { fields: { eventId: formatId('evt', id) } });
  }
  return {
    id: formatId('evt', id),
    duplicate: earlier !== undefined,
    messages: messages.map((message) => ({ id: formatId('msg', message.id), endpointId: message.endpointId })),
  };
}

function optional(value: unknown, maxBytes: number, what: string, code: string): string | null {
  if (value === undefined || value === null) return null;
  if (typeof value !== 'string') throw new Problem(400, code, `${what} must be given once, as text.`);
  checkName(value, maxBytes, what, code);
  return value;
}
