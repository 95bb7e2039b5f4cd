import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { ALERT_RULES, Clock, HOUR_MS, SECOND_MS } from '@waybill/domain';
import { Database } from '@waybill/ledger';
import { CoreSettings, Telemetry } from '@waybill/service';
import { Leadership } from '../leadership';

const COUNT_EVERY_MS = 15 * SECOND_MS;

/** Counts the open alerts for Prometheus, and removes old ones with the rollups of their time. */
@Injectable()
export class AlertUpkeep implements OnApplicationBootstrap {
  private openByRule = new Map<string, number>();

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly core: CoreSettings,
    private readonly leadership: Leadership,
    telemetry: Telemetry,
  ) {
    telemetry.gauge('waybill_alerts_open', 'Open alerts, as the leading monitor counts them.', () =>
      leadership.isLeader
        ? ALERT_RULES.map((rule) => ({ labels: { rule }, value: this.openByRule.get(rule) ?? 0 }))
        : [],
    );
  }

  onApplicationBootstrap(): void {
    this.leadership.every('count-alerts', COUNT_EVERY_MS, () => this.count());
    this.leadership.every('trim-alerts', HOUR_MS, () => this.trim());
  }

  private async count(): Promise<void> {
    const rows = await this.db.query<{ rule: string; count: number }>(
      'select rule, count(*)::integer from alerts where resolved_at is null group by rule',
    );
    this.openByRule = new Map(rows.map(({ rule, count }) => [rule, count]));
  }

  private async trim(): Promise<void> {
    await this.db.query(
      `with incidents as (delete from incidents where resolved_at < $1)
       delete from alerts where opened_at < $1 and resolved_at < $1`,
      [new Date(this.clock.now() - this.core.rollupRetentionMs)],
    );
  }
}
