import { AmqpLink } from './amqp-link';
import { type OutgoingEvent, seal, type SealedEvent } from './outgoing-event';
import { DEFAULT_TIMEOUT_MS, type RetryOptions, withRetries } from './retry';

export interface AmqpPublisherOptions extends RetryOptions {
  /** The broker, such as `amqp://127.0.0.1`. */
  url: string;
  /** `waybill.publish`, unless the receiver has another WAYBILL_AMQP_PREFIX. */
  queue?: string;
}

export interface AmqpPublisher {
  /**
   * Resolves once the broker has the event, and throws a `PublishError` when out of tries. Waybill stores it after
   * that, and moves one that it cannot accept to `waybill.publish.refused`.
   */
  publish(event: OutgoingEvent): Promise<{ idempotencyKey: string }>;
  /** Waits for what is being published, then disconnects. */
  close(): Promise<void>;
}

/** Connects at the first event, and again whenever the connection is lost. */
export function createAmqpPublisher(options: AmqpPublisherOptions): AmqpPublisher {
  const { url, queue = 'waybill.publish', timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const pending = new Set<Promise<void>>();
  let link: AmqpLink | undefined;
  let isClosed = false;

  function send(event: SealedEvent): Promise<void> {
    const used = (link = link && !link.isBroken ? link : new AmqpLink(url));
    return inTime(used, used.send(queue, event), timeoutMs);
  }

  return {
    async publish(outgoing) {
      if (isClosed) throw new Error('This publisher is closed.');
      const event = seal(outgoing);
      const { idempotencyKey } = event;
      // amqplib throws these for a property that AMQP cannot carry, such as a key of over 255 bytes.
      const isFinal = (error: unknown): boolean => error instanceof TypeError || error instanceof RangeError;
      const sending = withRetries({ idempotencyKey, send: () => send(event), isFinal }, options);
      pending.add(sending);
      await sending.finally(() => pending.delete(sending));
      return { idempotencyKey };
    },

    async close() {
      isClosed = true;
      await Promise.allSettled(pending);
      const last = link;
      if (last) await inTime(last, last.close(), timeoutMs).catch(() => last.destroy());
    },
  };
}

function inTime(link: AmqpLink, work: Promise<void>, timeoutMs: number): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => {
      reject(new Error(`The broker did not answer within ${timeoutMs} ms.`));
      link.destroy();
    }, timeoutMs);
    void work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
