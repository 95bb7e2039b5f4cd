import type { Stage } from './stage';

const WITHIN_MS = 15_000;

/** Every drill ends in a delivery, so where none can be made it is better to say why, once and soon. */
export async function requireDelivery(stage: Stage, withinMs = WITHIN_MS): Promise<void> {
  const consumer = await stage.consumer('first', () => 204, { timeoutMs: 5000 });
  const published = await stage.publish(consumer);
  await stage.waitFor(async () => (await stage.message(published)).attempts.length > 0, withinMs);
  const { attempts, state } = await stage.message(published);
  const [attempt] = attempts;
  if (state === 'delivered' && consumer.received.length > 0) return;
  if (!attempt) {
    throw new Error(
      `The drill failed: an event was accepted, but no attempt was recorded in ${withinMs / 1000} s. ` +
        'No delivery-worker is running, or it is far behind.',
    );
  }
  throw new Error(
    `The drill failed: no delivery was verified at ${stage.consumerUrl} (${attempt.errorClass ?? attempt.statusCode}). ` +
      'Give --host with an address that the workers can reach, or --port and the --public-url of a tunnel.',
  );
}
