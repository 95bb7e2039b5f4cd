import { randomUUID } from 'node:crypto';
import { queueNames } from '@waybill/broker';
import { LOOPBACK, onCleanUp } from '@waybill/testing';
import { connect } from 'amqplib';
import { Connections } from './connections';
import { payloadOf, type Payloads, stamp, STAMP_BYTES } from './payloads';

/** Resolves to whether the event was accepted. */
export type Publish = (account: number, event: number) => Promise<boolean>;

export const EVENT_TYPE = 'invoice.paid';

export function httpPublisher({ port, key }: { port: number; key: string }, payloads: Payloads): Publish {
  const connections = new Connections(port);
  const fixed = `/${EVENT_TYPE} HTTP/1.1\r\nhost: ${LOOPBACK}\r\nauthorization: Bearer ${key}\r\ncontent-type: application/json\r\n`;
  return async (account, event) => {
    const payload = payloadOf(payloads, event);
    // Random keys, as callers use, which cost an index more than ascending ones would.
    const varying = `idempotency-key: ${randomUUID()}\r\ncontent-length: ${STAMP_BYTES + payload.length}\r\n\r\n`;
    return (await connections.send(`POST /v1/publish/a${account}${fixed}${varying}${stamp(event)}`, payload)) === 202;
  };
}

/** Persistent messages, each accepted when the broker confirms it. */
export async function amqpPublisher(url: string, payloads: Payloads): Promise<Publish> {
  const connection = await connect(url, { noDelay: true });
  onCleanUp(() => connection.close());
  const channel = await connection.createConfirmChannel();
  const queue = queueNames('waybill').publish;
  return (account, event) =>
    new Promise((resolve) => {
      const properties = {
        persistent: true,
        type: EVENT_TYPE,
        contentType: 'application/json',
        messageId: randomUUID(),
        headers: { account: `a${account}` },
      };
      const body = Buffer.concat([Buffer.from(stamp(event)), payloadOf(payloads, event)]);
      channel.sendToQueue(queue, body, properties, (error) => resolve(!error));
    });
}
