import { setTimeout as sleep } from 'node:timers/promises';
import { connectDatabase, embeddedEnv, onCleanUp, RabbitServer, until } from '@waybill/testing';
import { deploy, untilConnected } from '../deployment';
import { Dice } from '../traffic/dice';
import { prepareTraffic, type Traffic } from '../traffic/traffic';
import { FAULTS, type FaultName, planFaults, QUEUES_SETTLE_MS, type Rig } from './faults';
import { ReplicatedPostgres } from './replicated-postgres';

export interface ChaosOptions {
  seed: number;
  events: number;
  faults: number;
  onFault?: (fault: FaultName, number: number, acknowledged: number) => void;
}

export interface ChaosRun extends Rig {
  traffic: Traffic;
}

/** The part of each round's events that meets the fault. The rest is kept back to meet the recovery. */
const BEFORE_RECOVERY = 0.7;

/** Starts servers and services of its own, and publishes through the faults. It leaves them running, to be observed. */
export async function runChaos({ seed, events, faults, onFault }: ChaosOptions): Promise<ChaosRun> {
  const dice = new Dice(seed);
  const run = await setUp(dice);
  const { publishers } = run.traffic;
  const eventsBy = (rounds: number): number => Math.floor((events * rounds) / faults);

  async function strike(): Promise<void> {
    for (const [round, name] of planFaults(dice, faults).entries()) {
      publishers.allow(eventsBy(round + BEFORE_RECOVERY));
      const strikeAt = eventsBy(round + dice.between(`when:${round}`, 10, 50) / 100);
      await until(() => publishers.told.length >= strikeAt, { timeoutMs: 120_000, intervalMs: 5 });
      onFault?.(name, round + 1, publishers.told.length);

      const recover = await FAULTS[name](run, dice.pick(`worker:${round}`, run.services.workers));
      await sleep(dice.between(`outage:${round}`, 0, 1000));
      publishers.allow(eventsBy(round + 1));
      await recover();

      const crashed = run.services.all.find((service) => !service.running);
      if (crashed) throw new Error(`A service ended by itself:\n${crashed.logs.text.slice(-4000)}`);
    }
    publishers.allow(events);
  }

  await Promise.all([publishers.publishWhile((begun) => begun < events), strike()]);
  await untilConnected(run.services.all);
  return run;
}

async function setUp(dice: Dice): Promise<ChaosRun> {
  const rabbit = await RabbitServer.start();
  onCleanUp(() => rabbit.stop());
  const postgres = await ReplicatedPostgres.start();
  const env = {
    ...embeddedEnv({ WAYBILL_LOG_LEVEL: 'warn' }),
    DATABASE_URL: postgres.primary.url,
    AMQP_URL: rabbit.url,
    WAYBILL_AMQP_PREFIX: 'waybill',
  };
  const services = await deploy(env);
  const [traffic] = await Promise.all([prepareTraffic(services, env, dice), sleep(QUEUES_SETTLE_MS)]);
  traffic.publishers.allow(0);
  return {
    services,
    postgres,
    rabbit,
    traffic,
    db: await connectDatabase(env.DATABASE_URL, { queryTimeoutMs: 300_000 }),
  };
}
