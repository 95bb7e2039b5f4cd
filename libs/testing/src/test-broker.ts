import { randomBytes } from 'node:crypto';
import { onCleanUp } from './cleanup';
import { testServerUrl } from './test-servers';

/** The tests' RabbitMQ, and a prefix of its own whose queues and exchanges are removed afterwards. */
export function testBroker(): { url: string; prefix: string } {
  const url = testServerUrl('TEST_AMQP_URL');
  const prefix = `test-${randomBytes(8).toString('hex')}`;
  onCleanUp(() => removeTopology(url, prefix));
  return { url, prefix };
}

async function removeTopology(url: string, prefix: string): Promise<void> {
  const { connect } = await import('amqplib');
  const connection = await connect(url);
  const channel = await connection.createChannel();
  for (const name of ['publish', 'publish.dead', 'outcomes']) await channel.deleteQueue(`${prefix}.${name}`);
  await connection.close();
}
