import { request } from '../connection/connect';
import { messageOf } from '../terminal/failure';
import type { Answer, Delivery } from './local-server';

const OF_THE_CONNECTION = ['host', 'connection', 'keep-alive', 'content-length', 'transfer-encoding', 'expect'];

/** Passes on the bytes and the signature as they came, so that the application can verify them too. */
export async function forward({ headers, body }: Delivery, url: string): Promise<Answer> {
  const passed = Object.entries(headers)
    .filter(([name]) => !OF_THE_CONNECTION.includes(name))
    .map(([name, value]): [string, string] => [name, String(value)]);
  try {
    const response = await request(new Request(url, { method: 'POST', headers: passed, body }));
    const retryAfter = response.headers.get('retry-after');
    return {
      status: response.status,
      headers: retryAfter === null ? {} : { 'retry-after': retryAfter },
      body: Buffer.from(await response.arrayBuffer()),
    };
  } catch (error) {
    return { status: 502, body: messageOf(error) };
  }
}
