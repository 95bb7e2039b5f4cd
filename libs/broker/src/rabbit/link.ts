import { setTimeout as delay } from 'node:timers/promises';
import { connect, type ChannelModel, type ConfirmChannel, type Message } from 'amqplib';
import type { BrokerLog } from '../broker';

const HEARTBEAT_SECONDS = 5;
const OPEN_TIMEOUT_MS = 20_000;
const CLOSE_TIMEOUT_MS = 2000;
const FIRST_RETRY_MS = 100;
const LAST_RETRY_MS = 3000;

export interface Server {
  url: string;
  log: BrokerLog;
}

/** One life of a link's connection. */
export interface Session {
  readonly channel: ConfirmChannel;
  readonly ended: boolean;
  /** Acks a message and all before it. Once the session has ended they are the broker's to deliver again. */
  ackUpTo(message: Message): void;
  /** Ends it, and the link starts another. Without an error that is at once, and the link still counts as up. */
  end(error?: Error): void;
}

export interface LinkDuty {
  /** Names the connection, in the log and at the broker. */
  name: string;
  /** Declares and subscribes, on every new connection. */
  start(session: Session): Promise<void>;
}

/**
 * One channel on a connection of its own, kept open for ever. Every fault has the one remedy of connecting afresh,
 * and a publisher that the broker blocks cannot hold up a consumer's acks.
 */
export class Link {
  private up = false;
  private blocked = false;
  private lastFault = '';
  private endSession?: (error?: Error) => void;
  private readonly closing = new AbortController();
  private readonly running: Promise<void>;

  constructor(
    private readonly server: Server,
    private readonly duty: LinkDuty,
  ) {
    this.running = this.run();
  }

  get isUp(): boolean {
    return this.up && !this.blocked;
  }

  close(): Promise<void> {
    this.up = false;
    this.closing.abort();
    this.endSession?.();
    return this.running;
  }

  private async run(): Promise<void> {
    const { signal } = this.closing;
    let retryMs = FIRST_RETRY_MS;
    while (!signal.aborted) {
      const startedAt = performance.now();
      if (!(await this.live())) continue;
      if (performance.now() - startedAt > LAST_RETRY_MS) retryMs = FIRST_RETRY_MS;
      await delay(retryMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => undefined);
      retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
    }
  }

  /** Runs one session to its end, and gives the error that ended it. */
  private async live(): Promise<Error | undefined> {
    const socket = new AbortController();
    const state = { ended: false };
    let end!: (error?: Error) => void;
    const ending = new Promise<Error | undefined>((resolve) => {
      end = (error) => {
        if (error && !state.ended) this.reportDown(error);
        state.ended = true;
        resolve(error);
      };
    });
    this.endSession = end;
    // Heartbeats do not notice a broker that is alive but never answers a declaration.
    const timer = setTimeout(() => end(new Error('The broker did not answer in time')), OPEN_TIMEOUT_MS);
    let opened: { connection: ChannelModel; channel: ConfirmChannel } | undefined;

    const open = async (): Promise<void> => {
      const connection = await this.connect(socket.signal, end);
      const channel = await connection.createConfirmChannel();
      channel.on('error', end);
      // Deferred, so that the connection's own event, which knows the cause, comes first.
      channel.on('close', () => queueMicrotask(() => end(new Error('The channel was closed'))));
      opened = { connection, channel };
      if (state.ended) return;
      const ackUpTo = (message: Message): void => {
        try {
          if (!state.ended) channel.ack(message, true);
        } catch (error) {
          end(error as Error);
        }
      };
      await this.duty.start(Object.assign(state, { channel, ackUpTo, end }));
      clearTimeout(timer);
      if (!state.ended) this.reportUp();
    };
    open().catch(end);

    const error = await ending;
    clearTimeout(timer);
    if (opened && !error) {
      // The channel goes first: closing the connection would overtake the acks that it has yet to write.
      const { channel, connection } = opened;
      const closed = channel.close().then(() => connection.close());
      await Promise.race([closed.catch(() => undefined), delay(CLOSE_TIMEOUT_MS, undefined, { ref: false })]);
    }
    socket.abort();
    return error;
  }

  private async connect(signal: AbortSignal, end: (error: Error) => void): Promise<ChannelModel> {
    const url = new URL(this.server.url);
    if (!url.searchParams.has('heartbeat')) url.searchParams.set('heartbeat', String(HEARTBEAT_SECONDS));
    const options = { noDelay: true, signal, clientProperties: { connection_name: `waybill ${this.duty.name}` } };
    const connection = await connect(url.href, options);
    this.blocked = false;
    connection.on('error', end);
    connection.on('close', (error?: Error) => end(error ?? new Error('The connection was closed')));
    connection.on('blocked', (reason: string) => {
      this.blocked = true;
      this.server.log.warn({ link: this.duty.name, reason }, 'RabbitMQ has blocked publishing');
    });
    connection.on('unblocked', () => {
      this.blocked = false;
      this.server.log.info({ link: this.duty.name }, 'RabbitMQ allows publishing again');
    });
    return connection;
  }

  private reportUp(): void {
    if (!this.up) this.server.log.info({ link: this.duty.name }, 'Connected to RabbitMQ');
    this.up = true;
    this.lastFault = '';
  }

  private reportDown(error: NodeJS.ErrnoException): void {
    this.up = false;
    // Only the message: an error's other fields can hold the URL, and so the password.
    const reason = error.message || String(error.code);
    if (reason === this.lastFault) return;
    this.lastFault = reason;
    this.server.log.warn({ link: this.duty.name, reason }, 'No connection to RabbitMQ; trying again');
  }
}
