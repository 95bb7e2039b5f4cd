/** An event that its publisher was told is stored. */
export interface Told {
  /** Its idempotency key. */
  key: string;
  /** Set where its endpoint is ordered. */
  orderingKey?: string;
  endpointIds: readonly string[];
  sha256: string;
  /** What the acknowledgements called it. */
  eventIds: string[];
  /** Answers that were neither a success nor 503. */
  wrongStatuses: number[];
}

/** A request that reached a consumer. */
export interface Seen {
  endpointId: string;
  key: string;
  eventId: string;
  messageId: string;
  attemptNumber: number;
  sha256: string;
  verified: boolean;
  /** The consumer answered 2xx. */
  accepted: boolean;
}

export interface Ledger {
  /** `sha256` is that of the stored bytes, and null when they are missing. */
  events: { id: string; key: string; sha256: string | null }[];
  /** `queued` says that it is still due, leased or holding its ordering key. */
  messages: { id: string; eventId: string; endpointId: string; state: string; queued: boolean }[];
  attempts: { messageId: string; attemptNumber: number; errorClass: string | null }[];
  rollupMismatches: string[];
}

/** `told` is in the order acknowledged, and `seen` in the order of arrival. */
export interface Observations {
  told: Told[];
  seen: Seen[];
  ledger: Ledger;
}
