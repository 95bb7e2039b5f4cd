import { type ChannelModel, type ConfirmChannel, connect, type Message } from 'amqplib';
import type { SealedEvent } from './outgoing-event';

/** One connection with its confirm channel. Once it has failed, it is replaced. */
export class AmqpLink {
  isBroken = false;
  private readonly socket = new AbortController();
  private readonly opened: Promise<{ connection: ChannelModel; channel: ConfirmChannel }>;
  private readonly returned = new Set<unknown>();

  constructor(url: string) {
    this.opened = this.open(url);
  }

  async send(queue: string, event: SealedEvent): Promise<void> {
    const { channel } = await this.opened;
    const { account, type, contentType, idempotencyKey, version, orderingKey, traceparent } = event;
    const headers = { account, version, orderingKey, traceparent };
    const correlationId = crypto.randomUUID();
    // Without `mandatory`, a message for a queue that does not exist is confirmed, and dropped.
    const properties = {
      type,
      contentType,
      messageId: idempotencyKey,
      correlationId,
      persistent: true,
      mandatory: true,
    };
    await new Promise<void>((resolve, reject) => {
      channel.sendToQueue(queue, Buffer.from(event.body.buffer), { ...properties, headers }, (error: Error | null) =>
        error ? reject(error) : resolve(),
      );
    });
    // The broker returns a message before it confirms it.
    if (this.returned.delete(correlationId)) {
      throw new Error(`There is no queue ${queue}. Waybill's receiver declares it when it starts.`);
    }
  }

  async close(): Promise<void> {
    if (!this.isBroken) await (await this.opened).connection.close();
  }

  /** Drops the socket, since a broker that has stopped answering would not answer a close either. */
  destroy(): void {
    this.isBroken = true;
    this.socket.abort();
  }

  private async open(url: string): Promise<{ connection: ChannelModel; channel: ConfirmChannel }> {
    const destroy = (): void => this.destroy();
    try {
      const socketOptions = { noDelay: true, signal: this.socket.signal };
      const connection = await connect(url, socketOptions);
      connection.on('error', destroy).on('close', destroy);
      const channel = await connection.createConfirmChannel();
      channel.on('error', destroy);
      channel.on('return', ({ properties }: Message) => this.returned.add(properties.correlationId));
      return { connection, channel };
    } catch (error) {
      destroy();
      throw error;
    }
  }
}
