import type { Database } from '../database';
import { LARGE_PAYLOAD_BYTES } from './turn';
import type {
  EndedAttempt,
  LaneReport,
  LaneRequest,
  LeaseKey,
  LeasedMessage,
  Turn,
  TurnResult,
  UnsentLease,
} from './turn';

interface LeaseRow extends LeasedMessage {
  inlineBytes: number | null;
  keyId: number | null;
  maskedPaths: string[] | null;
}

interface Answer {
  recorded: string | null;
  lanes: LaneReport[] | null;
  leases: LeaseRow[] | null;
  bytes: Buffer | null;
}

/** Records what ended and leases what the lanes allow, in one transaction. After an error, `resynchroniseWorker`. */
export async function takeTurn(db: Database, turn: Turn): Promise<TurnResult> {
  const { small, large } = turn.byteRooms;
  const [answer] = (await db.query<Answer>(
    'call take_turn($1, $2, $3, $4, $5, $6, $7, $8, $9, null, null, null, null)',
    [
      timestamp(turn.nowMs),
      turn.worker,
      turn.epoch,
      turn.lanes.map((lane) => lane.endpointId),
      turn.attempts.length > 0 ? JSON.stringify(turn.attempts.map(attemptRow)) : null,
      turn.unsent.length > 0 ? JSON.stringify(turn.unsent.map(unsentRow)) : null,
      JSON.stringify(turn.lanes.map(laneRow)),
      LARGE_PAYLOAD_BYTES,
      [small.fast, small.slow, large.fast, large.slow],
    ],
  )) as [Answer];

  const leases = answer.leases ?? [];
  let offset = 0;
  for (const lease of leases) {
    if (lease.inlineBytes === null || !answer.bytes) continue;
    // A copy, so that one request that hangs does not keep the whole answer in memory.
    const body = Buffer.from(answer.bytes.subarray(offset, (offset += lease.inlineBytes)));
    lease.payload = { body, keyId: lease.keyId, maskedPaths: lease.maskedPaths, maskedView: null, blobKey: null };
  }
  return { recorded: new Set(answer.recorded?.split(' ')), lanes: answer.lanes ?? [], leases };
}

/** Fences off a turn whose answer was lost, and gives back what it leased. False: the worker has been reaped. */
export async function resynchroniseWorker(
  db: Database,
  worker: { id: string; epoch: number; known: LeaseKey[]; nowMs: number },
): Promise<boolean> {
  const known = worker.known.map((lease) => `${lease.turn}:${lease.messageId}`);
  const [row] = await db.query<{ alive: boolean }>('select resynchronise_worker($1, $2, $3, $4) as alive', [
    timestamp(worker.nowMs),
    worker.id,
    worker.epoch,
    known,
  ]);
  return row?.alive === true;
}

function attemptRow(attempt: EndedAttempt): object {
  const { lease, next } = attempt;
  return {
    id: attempt.id,
    endpoint: lease.endpointId,
    turn: lease.turn,
    message: lease.messageId,
    source: lease.sourceId ?? undefined,
    verdict: next.verdict,
    duration_ms: attempt.durationMs,
    status: attempt.statusCode ?? undefined,
    error_class: attempt.errorClass ?? undefined,
    // The server refuses a NUL or half a surrogate pair, and the whole turn would fail with it.
    error_detail:
      attempt.errorDetail === null ? undefined : Buffer.from(attempt.errorDetail).toString().replaceAll('\0', ''),
    header_names: attempt.headerNames ?? undefined,
    response: attempt.responseBody?.toString('base64'),
    retry_at: optionalTimestamp(next.retryAtMs),
    not_before: optionalTimestamp(next.notBeforeMs),
    rest_until: optionalTimestamp(next.restUntilMs),
  };
}

function unsentRow({ lease, dueAtMs, cancel }: UnsentLease): object {
  return { endpoint: lease.endpointId, turn: lease.turn, message: lease.messageId, due_at: timestamp(dueAtMs), cancel };
}

function laneRow(lane: LaneRequest, place: number): object {
  return {
    id: lane.endpointId,
    place,
    quota: lane.quota,
    slow: lane.slow || undefined,
    ended: lane.ended,
    lease_mark: lane.leaseMark,
    live_mark: lane.liveMarkMs,
    background_mark: lane.backgroundMarkMs,
  };
}

function timestamp(atMs: number): string {
  return new Date(atMs).toISOString();
}

function optionalTimestamp(atMs: number | undefined): string | undefined {
  return atMs === undefined ? undefined : timestamp(atMs);
}
