import type { Check, ExpectedLine, MetricRise } from './drill';
import type { Consumer, Published, Stage } from './stage';

/** Such as "10 × 401, 1 × 200". */
export function tally(values: readonly (string | number)[]): string {
  const counts = [...new Set(values)].map((value) => `${values.filter((other) => other === value).length} × ${value}`);
  return counts.join(', ') || 'nothing';
}

export function allAccepted(published: Published[], circumstance: string): Check {
  const statuses = published.map(({ status }) => status);
  return () => ({ ok: statuses.every((status) => status === 202), seen: `${tally(statuses)} ${circumstance}` });
}

/** Each attempt is written as its error class or status, and its trigger where that is not `auto`. */
export function attemptsAre(stage: Stage, published: Published, expected: string[]): Check {
  return async () => {
    const attempts = (await stage.message(published)).attempts.toSorted((a, b) => a.attemptNumber - b.attemptNumber);
    const seen = attempts.map(({ errorClass, statusCode, triggeredBy }) =>
      [errorClass ?? statusCode, ...(triggeredBy === 'auto' ? [] : [triggeredBy])].join(' by '),
    );
    return { ok: seen.join() === expected.join(), seen: `attempts on record: ${seen.join(', then ') || 'none'}` };
  };
}

/** The ledger and the consumer must agree on the end. */
export function endsAs(
  stage: Stage,
  consumer: Consumer,
  expected: { state: string; messages: number; requests?: number },
): Check {
  return async () => {
    const messages = await stage.messages(consumer);
    const states = tally(messages.map(({ state }) => state));
    const { received } = consumer;
    const ids = new Set(received);
    return {
      ok:
        states === `${expected.messages} × ${expected.state}` &&
        received.length === (expected.requests ?? received.length) &&
        ids.size === messages.length &&
        messages.every(({ id }) => ids.has(id)),
      seen: `${states}; the consumer verified ${received.length} request(s) under ${ids.size} webhook-id(s)`,
    };
  };
}

export function attemptsRise({ type }: Consumer, outcome: string, by: number): MetricRise {
  return { name: 'waybill_attempts_total', labels: { outcome, event_type: type }, by };
}

export function attemptLine({ messageId }: Published, where: ExpectedLine['where'], ...fields: string[]): ExpectedLine {
  return { where: { msg: 'Attempt', messageId, ...where }, fields: ['eventId', 'account', 'endpointId', ...fields] };
}
