import { timeOfUuid } from '@waybill/domain';
import type { LeasedMessage, UnsentLease } from '@waybill/ledger';
import type { Lane } from '../lanes/lane';
import { LONGEST_WAIT_MS } from '../lanes/lease-ahead';
import { SLOW_AFTER_MS } from '../lanes/slots';
import type { Slot, Slots } from '../lanes/slots';
import type { NotSent, Sender, Sent } from '../sending/sender';

interface Flight extends Slot {
  lease: LeasedMessage;
  worker: string;
}

export type Unsent = UnsentLease & { lease: LeasedMessage };
export type Ended = Sent | Unsent;

export interface FlightEvents {
  onEnded(lane: Lane, ended: Ended): void;
  /** These requests have left the fast slots. */
  onOverdue(slots: Slot[]): void;
}

/** Takes leases to their end. It starts no more than a lane's limit, and those leased ahead wait for a request to end. */
export class Flights {
  /** Oldest first. A lane is here only while some wait. */
  private readonly waiting = new Map<Lane, Flight[]>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly sender: Pick<Sender, 'prepare' | 'send'>,
    private readonly slots: Slots,
    private readonly stopping: AbortSignal,
    private readonly events: FlightEvents,
  ) {}

  add(lane: Lane, lease: LeasedMessage, turn: { worker: string; takenAtMs: number }): void {
    const { endpointId, slow } = lane;
    const flight = {
      endpointId,
      slow,
      bytes: lease.payloadBytes,
      takenAtMs: turn.takenAtMs,
      lease,
      worker: turn.worker,
    };
    this.slots.take(flight);
    this.watch();
    const waiting = this.waiting.get(lane);
    if (!waiting && lane.inFlight < lane.limit) return void this.send(lane, flight);

    this.sender.prepare(lease);
    if (waiting) waiting.push(flight);
    else this.waiting.set(lane, [flight]);
  }

  /** Ends the lane's waiting leases unsent. */
  giveBack(lane: Lane): void {
    const waiting = this.waiting.get(lane);
    if (!waiting) return;
    this.waiting.delete(lane);
    for (const flight of waiting) this.end(lane, flight, toOldPlace(flight.lease));
  }

  private async send(lane: Lane, flight: Flight): Promise<void> {
    lane.inFlight++;
    const result = await this.sender.send(flight.lease, { revision: lane.revision, worker: flight.worker });
    lane.inFlight--;

    // After a failure the ledger must have its say: the breaker may open, or the lane rest.
    if ('next' in result && result.next.verdict === 'delivered') this.startNext(lane);
    else this.giveBack(lane);
    this.end(lane, flight, result);
  }

  private startNext(lane: Lane): void {
    const waiting = this.waiting.get(lane);
    if (!waiting) return;
    if (this.stopping.aborted || hasWaitedTooLong(waiting)) return this.giveBack(lane);
    for (const flight of waiting.splice(0, lane.limit - lane.inFlight)) void this.send(lane, flight);
    if (waiting.length === 0) this.waiting.delete(lane);
  }

  private end(lane: Lane, flight: Flight, result: Sent | NotSent): void {
    this.slots.release(flight);
    this.events.onEnded(lane, 'next' in result ? result : { lease: flight.lease, ...result });
  }

  // Marking a lane slow only when its attempt ends would come too late: hanging lanes would fill the fast slots first.
  private watch(): void {
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      for (const [lane, waiting] of this.waiting) if (hasWaitedTooLong(waiting)) this.giveBack(lane);
      const overdue = this.slots.demoteOverdue(performance.now());
      if (overdue.length > 0) this.events.onOverdue(overdue);
      if (this.slots.inUse.fast > 0 || this.waiting.size > 0) this.watch();
    }, SLOW_AFTER_MS / 10).unref();
  }
}

/** Due since it was made, or for a retry since its time came, so that it does not go behind the lane's backlog. */
export function toOldPlace(lease: LeasedMessage): Unsent {
  return { lease, dueAtMs: timeOfUuid(lease.messageId) };
}

function hasWaitedTooLong([oldest]: Flight[]): boolean {
  return oldest !== undefined && performance.now() - oldest.takenAtMs > LONGEST_WAIT_MS;
}
