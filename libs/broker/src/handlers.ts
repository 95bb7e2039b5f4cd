import type { BrokerLog, Handler, Subscription } from './broker';

/** A handler's failure is logged, and never reaches the publisher or the connection. */
export function callHandler<Message>(
  handler: Handler<Message>,
  message: Message,
  log: BrokerLog,
  onFailure?: () => void,
): void {
  const report = (err: unknown): void => {
    log.warn({ err }, 'A handler of broker messages failed');
    onFailure?.();
  };
  try {
    const result = handler(message);
    if (result instanceof Promise) result.catch(report);
  } catch (error) {
    report(error);
  }
}

/** The handlers of one kind of message in this process. */
export class Handlers<Message> {
  private readonly handlers = new Set<Handler<Message>>();

  constructor(private readonly log: BrokerLog) {}

  add(handler: Handler<Message>): Subscription {
    this.handlers.add(handler);
    return { close: () => Promise.resolve(void this.handlers.delete(handler)) };
  }

  call(message: Message): void {
    for (const handler of this.handlers) callHandler(handler, message, this.log);
  }

  clear(): void {
    this.handlers.clear();
  }
}
