import { setTimeout as delay } from 'node:timers/promises';
import type { Broker } from '@waybill/broker';
import { type Database, laneHeads } from '@waybill/ledger';
import type { DemoClock } from './demo-clock';

const LOOK_EVERY_MS = 15;
const MOST_LOOKS = 300;

/** Moves the clock only while nothing is being sent or could be, or Waybill would seem to have kept messages waiting. */
export class TimeMachine {
  constructor(
    readonly clock: DemoClock,
    private readonly db: Database,
    private readonly broker: Broker,
  ) {}

  /** It stops on the way wherever an open breaker's probe is due. */
  async travelTo(atMs: number): Promise<void> {
    const { clock } = this;
    while (clock.now() < atMs && clock.behindMs > 0) {
      await this.idle();
      const where = { nextProbeAt: { gt: new Date(clock.now()) } };
      const probe = await this.db.prisma.lane.findFirst({ where, orderBy: { nextProbeAt: 'asc' } });
      clock.skip(Math.max(0, Math.min(atMs, probe?.nextProbeAt?.getTime() ?? atMs) - clock.now()));
    }
  }

  private async idle(): Promise<void> {
    for (let look = 0; look < MOST_LOOKS; look++) {
      const nowMs = this.clock.now();
      const endpointIds = (await laneHeads(this.db, nowMs))
        .filter((head) => head.sendable)
        .map((head) => head.endpointId);
      // The worker's own timers run in real time, and know nothing of a skip.
      if (endpointIds.length > 0) this.broker.publishWakeUp({ endpointIds, dueAtMs: nowMs });
      else if ((await this.db.prisma.lease.count()) === 0) return;
      await delay(LOOK_EVERY_MS);
    }
  }
}
