import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { Injectable } from '@nestjs/common';
import { Clock } from '@waybill/domain';
import type { LaneRequest, LeasedMessage, TurnResult, UnsentLease } from '@waybill/ledger';
import { CoreSettings, Lifecycle, Log } from '@waybill/service';
import { Alarms } from '../lanes/alarms';
import type { Lane } from '../lanes/lane';
import { LaneBoard } from '../lanes/lane-board';
import { SLOW_AFTER_MS, Slots } from '../lanes/slots';
import type { Slot } from '../lanes/slots';
import { Reporter } from '../reporting/reporter';
import { EndpointCache } from '../sending/endpoint-cache';
import { Sender } from '../sending/sender';
import type { Sent } from '../sending/sender';
import { Pacer } from './pacer';
import { TurnTaker } from './turn-taker';

const RETRY_TURN_MS = 500;
const RECORD_WITHIN_MS = 10;
const NO_ROOM = { fast: 0, slow: 0, reserved: 0 };

/** The worker's loop: one turn at a time, and whatever ends or is woken meanwhile goes into the next. */
@Injectable()
export class Dispatcher {
  readonly slots: Slots;
  /** True from a failed turn until one succeeds. */
  isFailing = false;
  private readonly board = new LaneBoard();
  private readonly pacer = new Pacer();
  private readonly alarms: Alarms;
  private readonly leases = new Set<LeasedMessage>();
  private attempts: Sent[] = [];
  private unsent: (UnsentLease & { lease: LeasedMessage })[] = [];
  private isTurning = false;
  private recordTimer?: NodeJS.Timeout;
  private overdueTimer?: NodeJS.Timeout;
  private onSettled: (() => void)[] = [];

  constructor(
    private readonly turns: TurnTaker,
    private readonly sender: Sender,
    private readonly endpoints: EndpointCache,
    private readonly reporter: Reporter,
    private readonly lifecycle: Lifecycle,
    private readonly log: Log,
    clock: Clock,
    settings: CoreSettings,
  ) {
    this.slots = new Slots(settings.maxPayloadBytes);
    this.alarms = new Alarms(clock, (endpointId) => this.wake(endpointId, Infinity));
    lifecycle.signal.addEventListener('abort', () => this.alarms.clear());
  }

  /** A lane that this worker has filled comes up anyway when a request ends, unless its limit has been raised. */
  wake(endpointId: string, dueAtMs: number, { evenIfFull = false } = {}): void {
    const lane = this.board.get(endpointId);
    lane.hearOf(dueAtMs);
    if (lane.inFlight >= lane.maxConcurrency && !evenIfFull) return;
    this.board.want(lane);
    this.turn();
  }

  /** Resolves when nothing is on the wire, and all that was is recorded. */
  settled(): Promise<void> {
    if (!this.isTurning && this.leases.size === 0) return Promise.resolve();
    return new Promise((resolve) => this.onSettled.push(resolve));
  }

  forgetIdleLanes(): void {
    for (const endpointId of this.board.forgetIdle()) this.endpoints.forget(endpointId);
  }

  private turn(): void {
    if (this.isTurning) return;
    this.isTurning = true;
    void this.turnWhileThereIsWork();
  }

  // Nothing waits for this record, so it may share the next wake-up's turn. In light traffic that halves the turns.
  private turnSoon(): void {
    this.recordTimer ??= setTimeout(() => {
      this.recordTimer = undefined;
      this.turn();
    }, RECORD_WITHIN_MS);
  }

  private async turnWhileThereIsWork(): Promise<void> {
    for (;;) {
      // Lets everything that arrived in this round of the event loop join the turn.
      await setImmediate();
      const lanes = this.board.planTurn(this.lifecycle.signal.aborted ? NO_ROOM : this.slots.free);
      if (lanes.length === 0) break;
      const startedAtMs = performance.now();
      await this.takeTurn(lanes);
      const turned = lanes.map(({ endpointId }) => this.board.get(endpointId));
      await this.pacer.rest(turned, performance.now() - startedAtMs);
    }
    this.isTurning = false;
    if (this.leases.size === 0) for (const resolve of this.onSettled.splice(0)) resolve();
  }

  private async takeTurn(lanes: LaneRequest[]): Promise<void> {
    const { attempts, unsent } = this;
    this.attempts = [];
    this.unsent = [];
    clearTimeout(this.recordTimer);
    this.recordTimer = undefined;
    let result;
    try {
      result = await this.turns.take({ attempts, unsent, lanes, byteRooms: this.slots.byteRooms }, this.leases);
    } catch (error) {
      if (!this.isFailing) this.log.error({ err: error }, 'A turn failed; it is tried again until it commits');
      this.isFailing = true;
      this.attempts = attempts.concat(this.attempts);
      this.unsent = unsent.concat(this.unsent);
      this.board.restore(lanes);
      return sleep(RETRY_TURN_MS, undefined, { ref: false });
    }

    if (this.isFailing) this.log.info('Turns commit again');
    this.isFailing = false;
    for (const { lease } of attempts) this.leases.delete(lease);
    for (const { lease } of unsent) this.leases.delete(lease);
    this.begin(result, lanes);
    this.reporter.report(attempts, result.lost);
  }

  private begin({ lanes, leases, worker }: TurnResult & { worker: string }, requests: LaneRequest[]): void {
    const served = new Set(leases.map((lease) => lease.endpointId));
    for (const request of requests) if (request.quota === 0) served.add(request.endpointId);

    for (const report of lanes) {
      const lane = this.board.get(report.endpointId);
      lane.learn(report);
      if (report.opensAtMs !== null) this.alarms.set(lane.endpointId, report.opensAtMs);
      if (!report.more) continue;
      if (served.has(lane.endpointId)) this.board.want(lane);
      else this.board.wantOnceBytesAreFree(lane);
    }

    const takenAtMs = performance.now();
    for (const lease of leases) {
      const lane = this.board.get(lease.endpointId);
      void this.send(
        lease,
        lane,
        { endpointId: lane.endpointId, bytes: lease.payloadBytes, takenAtMs, slow: lane.slow },
        worker,
      );
    }
    if (leases.length > 0) this.watchForOverdue();
  }

  private async send(lease: LeasedMessage, lane: Lane, slot: Slot, worker: string): Promise<void> {
    this.leases.add(lease);
    this.slots.take(slot);
    lane.inFlight++;

    const result = await this.sender.send(lease, { revision: lane.revision, worker });

    lane.inFlight--;
    this.slots.release(slot);
    if (this.slots.inUse.fast === 0) this.pacer.allAnswered();
    if ('next' in result) {
      const { verdict, retryAtMs } = result.next;
      this.attempts.push(result);
      lane.maxConcurrency = result.endpoint.maxConcurrency;
      this.board.setSlow(lane, verdict !== 'delivered' || result.durationMs >= SLOW_AFTER_MS);
      if (retryAtMs !== undefined) this.alarms.set(lane.endpointId, retryAtMs);
    } else {
      this.unsent.push({ ...result, lease });
    }
    this.board.leaseEnded(lane);
    if (lane.roomy && !lane.slow && !this.lifecycle.signal.aborted) this.turnSoon();
    else this.turn();
  }

  // Marking a lane slow only when its attempt ends would come too late: hanging lanes would fill the fast slots first.
  private watchForOverdue(): void {
    this.overdueTimer ??= setTimeout(() => {
      this.overdueTimer = undefined;
      const overdue = this.slots.demoteOverdue(performance.now());
      for (const slot of overdue) this.board.setSlow(this.board.get(slot.endpointId), true);
      if (overdue.length > 0) this.turn();
      if (this.slots.inUse.fast > 0) this.watchForOverdue();
    }, SLOW_AFTER_MS / 10).unref();
  }
}
