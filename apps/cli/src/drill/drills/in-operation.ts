import { setTimeout as delay } from 'node:timers/promises';
import { allAccepted, attemptLine, attemptsAre, attemptsRise, endsAs } from '../checks';
import type { Drill } from '../drill';
import { NEVER } from '../stage';

const BACKLOG = 100;
const MAX_CONCURRENCY = 5;
const HANDLING_MS = 20;
const REASON = 'Drill: the consumer is mended';

export const workerRestart: Drill = {
  name: 'worker restart',
  story: 'The worker is killed with SIGKILL in the middle of an attempt, and started again.',
  restarts: true,
  async cause(stage) {
    const consumer = await stage.consumer('restart', (count) => (count === 1 ? NEVER : 204));
    const published = await stage.publish(consumer);
    await stage.waitFor(() => consumer.received.length > 0);
    await stage.throwaway?.kill();
    await stage.throwaway?.start();
    return {
      response: allAccepted([published], 'before the kill'),
      state: attemptsAre(stage, published, ['interrupted', '204']),
      metric: attemptsRise(consumer, 'delivered', 1),
      log: attemptLine(published, { attemptNumber: 2, outcome: 'delivered' }, 'worker'),
      alert: { about: consumer.id },
      outcome: endsAs(stage, consumer, { state: 'delivered', messages: 1, requests: 2 }),
    };
  },
};

export const queueBacklog: Drill = {
  name: 'queue backlog',
  story: `${BACKLOG} events pile up behind a paused endpoint, and then drain ${MAX_CONCURRENCY} at a time.`,
  async cause(stage) {
    const load = { now: 0, peak: 0 };
    const handle = async (): Promise<number> => {
      load.peak = Math.max(load.peak, ++load.now);
      await delay(HANDLING_MS);
      load.now--;
      return 204;
    };
    const consumer = await stage.consumer('backlog', handle, { maxConcurrency: MAX_CONCURRENCY });
    const action = { params: { path: { id: consumer.id } }, body: { reason: 'Drill' } };
    await stage.waybill.client.POST('/v1/endpoints/{id}/pause', action);
    const first = await stage.publish(consumer);
    const published = [first, ...(await stage.publishMany(consumer, BACKLOG - 1))];
    const paused = await stage.health(consumer);
    await stage.waybill.client.POST('/v1/endpoints/{id}/resume', action);
    return {
      response: allAccepted(published, 'while nothing could be sent'),
      async state() {
        const { backlog } = await stage.health(consumer);
        return {
          ok: paused.backlog === BACKLOG && paused.waitReason === 'pause' && backlog === 0,
          seen: `a backlog of ${paused.backlog}, waiting for: ${paused.waitReason}; now ${backlog}`,
        };
      },
      metric: attemptsRise(consumer, 'delivered', BACKLOG),
      log: attemptLine(first, { outcome: 'delivered' }, 'queueWaitMs'),
      alert: { about: consumer.id },
      async outcome() {
        const { ok, seen } = await endsAs(stage, consumer, {
          state: 'delivered',
          messages: BACKLOG,
          requests: BACKLOG,
        })();
        return { ok: ok && load.peak <= MAX_CONCURRENCY, seen: `${seen}, at most ${load.peak} at once` };
      },
    };
  },
};

export const manualReplay: Drill = {
  name: 'manual replay',
  story: 'A dead letter is replayed, with a reason, once its consumer is mended.',
  async cause(stage) {
    const consumer = await stage.consumer('replay', (count) => (count === 1 ? 422 : 204));
    const published = await stage.publish(consumer);
    await stage.waitFor(async () => (await stage.message(published)).state === 'failed');
    const replay = { params: { path: { id: published.messageId } }, body: { reason: REASON } };
    const { status } = (await stage.waybill.client.POST('/v1/messages/{id}/replay', replay)).response;
    return {
      response: () => ({ ok: status === 202, seen: `${status} to the replay` }),
      async state() {
        const { ok, seen } = await attemptsAre(stage, published, ['http_4xx', '204 by manual_replay'])();
        const audit = (await stage.trace(published.eventId)).actions.find(({ action }) => action === 'message.replay');
        return {
          ok: ok && audit?.reason === REASON,
          seen: `${seen}; ${audit ? `audited as ${audit.actor}: "${audit.reason}"` : 'not audited'}`,
        };
      },
      metric: { name: 'waybill_replays_total', labels: { triggered_by: 'manual_replay' }, by: 1 },
      log: attemptLine(published, { triggeredBy: 'manual_replay', outcome: 'delivered' }, 'actor'),
      alert: { about: consumer.id },
      outcome: endsAs(stage, consumer, { state: 'delivered', messages: 1, requests: 2 }),
    };
  },
};
