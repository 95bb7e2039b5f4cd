import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Clock, MINUTE_MS, SECOND_MS } from '@waybill/domain';
import { Database, foldTallies } from '@waybill/ledger';
import { Lifecycle } from '@waybill/service';

const INTERVAL_MS = 30 * SECOND_MS;
/** Well over the longest that a monitor leaves between two folds. */
const NEGLECTED_AFTER_MS = 2 * MINUTE_MS;

/** Folds tallies while no monitor does. Health reads every unfolded one, and would grow slower until it timed out. */
@Injectable()
export class StandbyFolding implements OnApplicationBootstrap {
  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly lifecycle: Lifecycle,
  ) {}

  onApplicationBootstrap(): void {
    this.lifecycle.every('standby folding', INTERVAL_MS, () => this.catchUp(), { delayFirst: true });
  }

  private async catchUp(): Promise<void> {
    while (!this.lifecycle.signal.aborted && (await this.isNeglected())) await foldTallies(this.db);
  }

  private async isNeglected(): Promise<boolean> {
    const rows = await this.db.query(
      'select from (select attempt_ids from attempt_tallies order by id limit 1) oldest where uuid_time(attempt_ids[1]) < $1',
      [new Date(this.clock.now() - NEGLECTED_AFTER_MS)],
    );
    return rows.length > 0;
  }
}
