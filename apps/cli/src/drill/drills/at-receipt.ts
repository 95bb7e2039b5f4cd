import { dataOf } from '@waybill/client';
import { newSecret } from '../../listening/verify-delivery';
import { sendAsProvider } from '../../sending/send-as-provider';
import { endsAs, tally } from '../checks';
import type { Drill } from '../drill';

export const duplicate: Drill = {
  name: 'duplicate',
  story: 'An event is published twice under one idempotency key.',
  async cause(stage) {
    const consumer = await stage.consumer('duplicate');
    const key = `${stage.account}-twice`;
    const first = await stage.publish(consumer, key);
    const second = await stage.publish(consumer, key);
    const isSame = first.eventId === second.eventId && first.messageId === second.messageId;
    return {
      response: () => ({
        ok: first.status === 202 && second.status === 200 && second.duplicate && isSame,
        seen: `${first.status}, then ${second.status} with duplicate: ${second.duplicate} and ${isSame ? 'the same' : 'other'} ids`,
      }),
      async state() {
        const { otherEventIds, duplicates } = await stage.trace(key);
        return {
          ok: otherEventIds.length === 0 && duplicates.count === 1,
          seen: `${otherEventIds.length + 1} event(s) under the key, with ${duplicates.count} duplicate(s) counted`,
        };
      },
      metric: { name: 'waybill_events_duplicate_total', labels: { event_type: consumer.type }, by: 1 },
      log: {
        where: { msg: 'Event received', eventId: first.eventId, outcome: 'duplicate' },
        fields: ['account', 'idempotencyKey'],
      },
      alert: { about: consumer.id },
      outcome: endsAs(stage, consumer, { state: 'delivered', messages: 1, requests: 1 }),
    };
  },
};

/** As many as open an alert. */
const FORGERIES = 10;

export const invalidSignature: Drill = {
  name: 'invalid signature',
  story: `A source gets ${FORGERIES} webhooks signed with the wrong secret, then a genuine one.`,
  async cause(stage) {
    const { client, receiverUrl } = stage.waybill;
    const consumer = await stage.consumer('signature');
    const [id, secret, provider] = [`${stage.account}-source`, newSecret(), 'standard-webhooks' as const];
    const source = await dataOf(
      client.POST('/v1/sources', { body: { id, account: stage.account, provider, secrets: [secret] } }),
    );
    const { type } = consumer;
    const send = async (name: string, signedWith: string): Promise<number> => {
      const body = Buffer.from(JSON.stringify({ type }));
      const response = await sendAsProvider(receiverUrl, { source, secret: signedWith, id: name, type, body });
      await response.arrayBuffer();
      return response.status;
    };
    const forged = await Promise.all(
      Array.from({ length: FORGERIES }, (_, index) => send(`forged-${index}`, newSecret())),
    );
    const statuses = tally([...forged, await send('genuine', secret)]);
    return {
      response: () => ({ ok: statuses === `${FORGERIES} × 401, 1 × 200`, seen: statuses }),
      async state() {
        const refusals = await dataOf(client.GET('/v1/sources/{id}/refusals', { params: { path: { id } } }));
        const events = await dataOf(client.GET('/v1/events', { params: { query: { source: id } } }));
        const stored = events.data.map(({ idempotencyKey }) => idempotencyKey).join(', ');
        return {
          ok: refusals.data.length === FORGERIES && stored === 'genuine',
          seen: `refusals on record: ${tally(refusals.data.map(({ code }) => code))}; events stored: ${stored || 'none'}`,
        };
      },
      metric: { name: 'waybill_requests_rejected_total', labels: { provider }, by: FORGERIES },
      log: {
        where: { msg: 'Request refused', source: id, status: 401 },
        fields: ['provider', 'authentication', 'reason'],
      },
      alert: { about: id, rule: 'auth_rejections' },
      outcome: endsAs(stage, consumer, { state: 'delivered', messages: 1, requests: 1 }),
    };
  },
};
