import { EventEmitter, once } from 'node:events';
import { onCleanUp } from '@waybill/testing';
import { type Channel, type ChannelModel, connect } from 'amqplib';
import { ACCOUNT } from './events';
import { PATIENCE_MS, type Route } from './http-routes';

const REPLY_TO = 'amq.rabbitmq.reply-to';

/** Only the receiver's receipt counts as an acknowledgement: the broker's own confirm is lost with its data. */
export function amqpRoute(url: string, queue: string): Route {
  const receipts = new EventEmitter().setMaxListeners(0);
  let connection: ChannelModel | undefined;
  let opening: Promise<Channel> | undefined;
  onCleanUp(() => connection?.close().catch(() => undefined));

  async function open(): Promise<Channel> {
    connection = await connect(url, { noDelay: true, timeout: PATIENCE_MS });
    connection.on('error', () => undefined).on('close', () => (opening = undefined));
    const channel = await connection.createChannel();
    await channel.consume(
      REPLY_TO,
      (reply) => reply && receipts.emit(String(reply.properties.correlationId), reply.content.toString()),
      { noAck: true },
    );
    return channel;
  }

  return async ({ key, type, orderingKey, body }) => {
    const channel = await (opening ??= open().catch((error: unknown) => {
      opening = undefined;
      throw error;
    }));
    channel.sendToQueue(queue, body, {
      type,
      contentType: 'application/json',
      messageId: key,
      correlationId: key,
      replyTo: REPLY_TO,
      persistent: true,
      headers: { account: ACCOUNT, orderingKey },
    });
    const [text] = (await once(receipts, key, { signal: AbortSignal.timeout(PATIENCE_MS) })) as [string];
    const { id, status = 202 } = JSON.parse(text) as { id?: string; status?: number };
    return { status, eventId: id };
  };
}
