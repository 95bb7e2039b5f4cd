import { createHash } from 'node:crypto';
import { Broker } from '@waybill/broker';
import { newUuid, SystemClock } from '@waybill/domain';
import { generateSecret } from '@waybill/egress';
import { Database, ensurePartitions, storeEvents } from '@waybill/ledger';
import { Keyring, startServices } from '@waybill/service';
import { api, LogCapture, onCleanUp, seed, startConsumer, until } from '@waybill/testing';
import { DeliveryWorkerModule } from './delivery-worker.module';
import { Dispatcher } from './turns/dispatcher';
import { Worker } from './turns/worker';

/** A worker alone, with its endpoints and events written straight into the ledger. */
export async function startWorker(env, clock = new SystemClock()) {
  const logs = new LogCapture();
  const running = await startServices({
    modules: { 'delivery-worker': DeliveryWorkerModule },
    env,
    clock,
    logStream: logs,
  });
  onCleanUp(() => running.stop());
  const [db, keyring, broker] = [Database, Keyring, Broker].map((token) => running.app.get(token));

  async function addEndpoint(handler, { secrets = {}, ...fields } = {}) {
    const consumer = await startConsumer(handler);
    const secret = generateSecret();
    const seal = (more) => keyring.sealJson({ url: `${consumer.url}/hook`, secret, ...more });
    const { id, accountId } = await seed.endpoint(db, { sealedSecrets: seal(secrets), ...fields });

    async function publish(count = 1, { body = Buffer.from('{}'), ...eventFields } = {}) {
      const nowMs = clock.now();
      const events = Array.from({ length: count }, () => ({
        ...{ sourceId: null, version: null, idempotencyKey: null, orderingKey: null, headers: null, remark: null },
        ...{
          id: newUuid(nowMs),
          accountId,
          type: 'invoice.paid',
          contentType: 'application/json',
          authentication: 'amqp',
        },
        traceparent: null,
        payloadSha256: createHash('sha256').update(body).digest('hex'),
        payloadBytes: body.length,
        payload: { body, keyId: null, maskedView: null, maskedPaths: null, blobKey: null },
        messages: [{ id: newUuid(nowMs), endpointId: id, ordered: fields.ordered }],
        ...eventFields,
      }));
      const [revisions] = await db.query(
        'select a.revision::int as account, s.revision::int as shared from accounts a, shared_revision s where a.id = $1',
        [accountId],
      );
      await ensurePartitions(db, nowMs);
      const accountRevisions = new Map([[accountId, revisions.account]]);
      await storeEvents(db, { events, nowMs, accountRevisions, sharedRevision: revisions.shared });
      broker.publishWakeUp({ endpointIds: [id], dueAtMs: nowMs });
      return events.map((event) => event.messages[0].id);
    }

    const attempts = () => db.prisma.attempt.findMany({ where: { endpointId: id }, orderBy: { id: 'asc' } });
    return {
      id,
      accountId,
      consumer,
      secret,
      publish,
      attempts,
      attempted: (count) => until(async () => ((found) => found.length >= count && found)(await attempts())),
      changeSecrets: (more) => db.prisma.endpoint.update({ where: { id }, data: { sealedSecrets: seal(more) } }),
      async states() {
        const rows = await db.query('select state, count(*)::int from messages where endpoint_id = $1 group by 1', [
          id,
        ]);
        return Object.fromEntries(rows.map((row) => [row.state, row.count]));
      },
    };
  }

  return {
    db,
    logs,
    addEndpoint,
    stop: () => running.stop(),
    readiness: async () => (await api(running.url).get('/readyz')).status,
    /** Sends all that is due on the clock, and waits for it to be recorded. */
    async runDue() {
      await running.app.get(Worker).sweep();
      await running.app.get(Dispatcher).settled();
    },
  };
}
