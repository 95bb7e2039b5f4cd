import { setTimeout as sleep } from 'node:timers/promises';
import type { Database } from '@waybill/ledger';
import { type RabbitServer, until, type WaybillProcess } from '@waybill/testing';
import { type Deployment, untilConnected } from '../deployment';
import type { Dice } from '../traffic/dice';
import type { ReplicatedPostgres } from './replicated-postgres';

export interface Rig {
  services: Deployment;
  postgres: ReplicatedPostgres;
  rabbit: RabbitServer;
  db: Database;
}

/** Does the damage, and gives the function that undoes it. No service is restarted but one that was killed. */
type Fault = (rig: Rig, worker: WaybillProcess) => Promise<() => unknown>;

/** RabbitMQ 3.10 cannot recover a quorum queue that was declared just before it was killed. */
export const QUEUES_SETTLE_MS = 3000;

export const FAULTS = {
  'kill the receiver': ({ services }) => kill(services.receiver),
  'kill a worker': (_, worker) => kill(worker),
  'kill the monitor': ({ services }) => kill(services.monitor),
  'kill the status API': ({ services }) => kill(services.statusApi),

  'freeze a worker': async ({ db }, worker) => {
    worker.signal('SIGSTOP');
    // The dangerous thaw is the one after its leases have gone to another worker.
    const [frozen] = await db.query<{ at: Date }>('select now() as at');
    const silent = `select from heartbeats where service = 'delivery-worker' and seen_at < $1::timestamptz + '1 s'`;
    await until(async () => (await db.query(silent, [frozen?.at])).length === 0, {
      timeoutMs: 60_000,
      intervalMs: 250,
    });
    return () => worker.signal('SIGCONT');
  },

  'restart RabbitMQ': async ({ rabbit }) => {
    await rabbit.process.stop();
    return () => rabbit.restart();
  },

  'kill RabbitMQ': async ({ rabbit }) => {
    await rabbit.kill();
    return () => rabbit.restart();
  },

  'wipe RabbitMQ': async ({ rabbit, services }) => {
    await rabbit.kill();
    return async () => {
      await rabbit.wipe();
      await untilConnected(services.all);
      await sleep(QUEUES_SETTLE_MS);
    };
  },

  'restart PostgreSQL': async ({ postgres }) => {
    await postgres.primary.process.stop('SIGINT');
    return () => postgres.primary.restart();
  },

  'crash PostgreSQL': async ({ postgres }) => {
    await postgres.primary.kill();
    return () => postgres.primary.restart();
  },

  'promote the standby': async ({ postgres }) => {
    await postgres.primary.kill();
    return () => postgres.failOver();
  },
} satisfies Record<string, Fault>;

export type FaultName = keyof typeof FAULTS;

/** Dealt like cards, so that every fault comes once before any comes again. */
export function planFaults(dice: Dice, count: number): FaultName[] {
  const plan: FaultName[] = [];
  while (plan.length < count) plan.push(...dice.shuffle(`faults:${plan.length}`, Object.keys(FAULTS) as FaultName[]));
  return plan.slice(0, count);
}

async function kill(service: WaybillProcess): ReturnType<Fault> {
  await service.kill();
  return () => service.start();
}
