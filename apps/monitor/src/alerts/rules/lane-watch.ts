import { setTimeout as delay } from 'node:timers/promises';
import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Broker } from '@waybill/broker';
import {
  type AlertChanges,
  Clock,
  consecutiveFailures,
  endpointDisabled,
  hasChanges,
  reconcile,
  SECOND_MS,
} from '@waybill/domain';
import { Database, type Queryable } from '@waybill/ledger';
import { Lifecycle, Log } from '@waybill/service';
import { Leadership } from '../../leadership';
import { AlertBook } from '../alert-book';
import { Findings } from './findings';
import { hasEndedStreaks, readTroubledLanes, takeEndedStreaks } from './read-lanes';

const RULES = ['consecutive_failures', 'endpoint_disabled'] as const;
/** Catches outcomes that the broker lost, and what comes with time alone. */
const FULL_PASS_EVERY_MS = 3 * SECOND_MS;
/** Under load, outcomes gather for this long between two looks. */
const REST_MS = 200;

/** Outcomes only say which lanes to look at. The ledger says how they are, so a lost or repeated one does no harm. */
@Injectable()
export class LaneWatch implements OnApplicationBootstrap {
  private readonly named = new Set<string>();
  private following: Promise<void> | undefined;

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly broker: Broker,
    private readonly book: AlertBook,
    private readonly leadership: Leadership,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leadership.every('lane-alerts', FULL_PASS_EVERY_MS, () => this.review());
    // The broker shares outcomes among all monitors, so each acts on its own, whether it leads or not.
    const subscription = this.broker.onOutcomes((outcomes) => {
      for (const { endpointId } of outcomes) this.named.add(endpointId);
      this.following ??= this.follow();
    });
    this.lifecycle.onDrain(() => Promise.all([subscription.close(), this.following]));
  }

  private async follow(): Promise<void> {
    do {
      const endpointIds = [...this.named];
      this.named.clear();
      await this.review(endpointIds).catch((err: unknown) => this.log.debug({ err }, 'Outcomes were left to the pass'));
      await delay(REST_MS);
    } while (this.named.size > 0 && !this.lifecycle.signal.aborted);
    this.following = undefined;
  }

  private async review(endpointIds?: string[]): Promise<void> {
    const anyEnded = await hasEndedStreaks(this.db, endpointIds);
    if (!anyEnded && !hasChanges(this.changes(await this.judge(this.db, endpointIds)))) return;

    await this.book.applyInTurn((tx) => this.decide(tx, endpointIds));
    // The alert of a run that has ended already is resolved at once.
    if (anyEnded) await this.book.applyInTurn((tx) => this.decide(tx, endpointIds));
  }

  private async decide(tx: Queryable, endpointIds?: string[]): Promise<AlertChanges> {
    const findings = await this.judge(tx, endpointIds);
    const nowMs = this.clock.now();
    // Taken after the lanes were read, or a run whose alert resolves now could be left behind to open another.
    for (const streak of await takeEndedStreaks(tx, { endpointIds, nowMs })) {
      findings.check('consecutive_failures', streak, (standing) =>
        standing ? undefined : consecutiveFailures(streak, nowMs, standing),
      );
    }
    return this.changes(findings);
  }

  private async judge(db: Queryable, endpointIds?: string[]): Promise<Findings> {
    const findings = new Findings(await this.book.open(RULES, endpointIds, db));
    const nowMs = this.clock.now();
    for (const lane of await readTroubledLanes(db, { endpointIds, nowMs })) {
      findings.check('consecutive_failures', lane, (standing) => consecutiveFailures(lane, nowMs, standing));
      findings.check('endpoint_disabled', lane, () => endpointDisabled(lane));
    }
    return findings;
  }

  private changes({ open, all }: Findings): AlertChanges {
    return reconcile({ open, findings: all, nowMs: this.clock.now() });
  }
}
