import { createHmac, createSecretKey, randomBytes } from 'node:crypto';
import { Pool } from 'undici';

export interface Attempt {
  startedAt: string;
  durationMs: number;
  statusCode: number | null;
  response: string;
  ok: boolean;
}

/** Deliveries that a peer's worker has in hand. */
export const CONCURRENCY = Number(process.env.CONCURRENCY);

const secret = createSecretKey(randomBytes(32));
const consumers = new Pool(process.env.CONSUMERS_URL ?? '', {
  connections: CONCURRENCY,
  headersTimeout: 15_000,
  bodyTimeout: 15_000,
});

/** Signs as Standard Webhooks does, and sends. */
export async function deliver(endpoint: number, id: string, body: Buffer | string): Promise<Attempt> {
  const startedAt = new Date();
  const timestamp = String(Math.floor(startedAt.getTime() / 1000));
  const signature = createHmac('sha256', secret).update(`${id}.${timestamp}.`).update(body).digest('base64');
  const headers = {
    'content-type': 'application/json',
    'webhook-id': id,
    'webhook-timestamp': timestamp,
    'webhook-signature': `v1,${signature}`,
  };
  const attempt = (statusCode: number | null, response: string): Attempt => ({
    startedAt: startedAt.toISOString(),
    durationMs: Date.now() - startedAt.getTime(),
    statusCode,
    response: response.slice(0, 2048),
    ok: statusCode !== null && statusCode >= 200 && statusCode < 300,
  });
  try {
    const response = await consumers.request({ method: 'POST', path: `/${endpoint}`, headers, body });
    return attempt(response.statusCode, await response.body.text());
  } catch (error) {
    return attempt(null, String(error));
  }
}
