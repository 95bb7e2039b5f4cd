import { Injectable, type OnApplicationBootstrap } from '@nestjs/common';
import { Clock, formatId, MINUTE_MS, notificationDelayMs, SECOND_MS } from '@waybill/domain';
import { Database } from '@waybill/ledger';
import { Lifecycle, Log } from '@waybill/service';
import { Leadership } from '../../leadership';
import { spend } from './allowance';
import { type Claimed, claimNext, dueDestinations, forgo, postpone, remove } from './outbox';
import { type Destination, OPERATOR_RECIPIENT, Sender, WEBHOOK_TIMEOUT_MS } from './sender';

const POLL_EVERY_MS = 2 * SECOND_MS;
/** Longer than a try takes. It is how long a notification waits after a crash in the middle of one. */
const CLAIM_MS = { webhook: WEBHOOK_TIMEOUT_MS + 5 * SECOND_MS, mail: 2 * MINUTE_MS };

/** Empties the outbox: one notification at a time for each destination, and all destinations side by side. */
@Injectable()
export class Dispatcher implements OnApplicationBootstrap {
  private readonly draining = new Map<string, Promise<void>>();
  private readonly refilled = new Set<string>();

  constructor(
    private readonly db: Database,
    private readonly clock: Clock,
    private readonly sender: Sender,
    private readonly leadership: Leadership,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    this.leadership.every('notifications', POLL_EVERY_MS, () => this.dispatch());
    this.lifecycle.onDrain(() => Promise.all(this.draining.values()));
  }

  /** Starts on whatever is due, and does not wait for it to be sent. */
  async dispatch(): Promise<void> {
    for (const destination of await dueDestinations(this.db, this.clock.now())) {
      const key = `${destination.channel} ${destination.recipient}`;
      this.refilled.add(key);
      if (this.draining.has(key)) continue;
      const drained = this.drain(destination, key)
        .catch((err: unknown) => this.log.warn({ err }, 'The outbox of alerts could not be worked'))
        .finally(() => this.draining.delete(key));
      this.draining.set(key, drained);
    }
  }

  private async drain(destination: Destination, key: string): Promise<void> {
    while (!this.lifecycle.signal.aborted) {
      this.refilled.delete(key);
      const nowMs = this.clock.now();
      const claimed = await claimNext(this.db, destination, { nowMs, untilMs: nowMs + CLAIM_MS[destination.channel] });
      if (!claimed && !this.refilled.has(key)) return;
      if (claimed && (await this.isAllowed(destination, claimed))) await this.send(destination, claimed);
    }
  }

  /** Only an opening's first try is counted, so whoever hears of an alert also hears of its end. */
  private async isAllowed(destination: Destination, claimed: Claimed): Promise<boolean> {
    const { recipient, channel } = destination;
    if (recipient === OPERATOR_RECIPIENT || claimed.type !== 'alert.opened' || claimed.tries > 0) return true;
    const spending = await spend(this.db, recipient, channel, this.clock.now());
    if (spending.granted) return true;

    if (claimed.resolvedAtMs !== null) await forgo(this.db, destination, claimed.id);
    else await postpone(this.db, claimed.notificationId, { tries: 0, dueAtMs: spending.retryAtMs });
    return false;
  }

  private async send(destination: Destination, alert: Claimed): Promise<void> {
    const { notificationId, type, openedAtMs, resolvedAtMs } = alert;
    const atMs = type === 'alert.opened' ? openedAtMs : (resolvedAtMs ?? openedAtMs);
    if (await this.sender.send(destination, { type, atMs, alert })) return remove(this.db, notificationId);

    const tries = alert.tries + 1;
    const delayMs = notificationDelayMs(tries);
    if (delayMs !== undefined) return postpone(this.db, notificationId, { tries, dueAtMs: this.clock.now() + delayMs });
    this.log.error({ alertId: formatId('alt', alert.id), ...destination, tries }, 'An alert was given up unsent');
    await forgo(this.db, destination, alert.id);
  }
}
