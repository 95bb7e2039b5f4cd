import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Broker } from '@waybill/broker';
import { Clock, SECOND_MS } from '@waybill/domain';
import { Database, reapDeadWorkers } from '@waybill/ledger';
import { Log } from '@waybill/service';
import { Leadership } from '../leadership';

/** Frees what dead workers had leased, even when no other worker is left to do it. */
@Injectable()
export class Reaper implements OnApplicationBootstrap {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly broker: Broker,
    private readonly leadership: Leadership,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leadership.every('monitor-reaper', 2 * SECOND_MS, () => this.reap());
  }

  private async reap(): Promise<void> {
    const nowMs = this.clock.now();
    const endpointIds = await reapDeadWorkers(this.db, { nowMs });
    if (endpointIds.length === 0) return;
    this.log.warn({ lanes: endpointIds.length }, "A dead worker's messages are due again");
    this.broker.publishWakeUp({ endpointIds, dueAtMs: nowMs });
  }
}
