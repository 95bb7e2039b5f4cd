import { randomInt } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import type { Schemas } from '@waybill/client';
import type { Answer, Delivery } from '../listening/local-server';

export interface Character {
  endpoint: Omit<Schemas['CreateEndpoint'], 'url'> & { id: string };
  /** `minutesAgo` is 0 once the demo has reached the present. */
  respond(minutesAgo: number): Answer & { afterMs: number };
}

export const ACCOUNTS: Schemas['CreateAccount'][] = [
  { id: 'acme', name: 'Acme Outfitters', maskedPaths: ['customer.email'] },
  { id: 'globex', name: 'Globex Trading', maskedPaths: ['customer.email'] },
  { id: 'initech', name: 'Initech Retail', maskedPaths: ['customer.email'] },
  { id: 'demo', name: 'Our own services', internal: true },
];

const json = (status: number, body: object): Answer => ({ status, body: JSON.stringify(body) });
const healthy = (): Answer & { afterMs: number } => ({ ...json(200, { received: true }), afterMs: randomInt(8, 45) });
const oneIn = (count: number): boolean => randomInt(count) === 0;
const BAD_GATEWAY = '<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>';

/** The consumers: healthy, slow, flaky, refusing, recovered and down. */
export const CAST: Character[] = [
  {
    endpoint: { id: 'acme-orders', account: 'acme', description: 'Order pipeline', eventTypes: ['order.*'] },
    respond: healthy,
  },
  {
    endpoint: { id: 'acme-accounting', account: 'acme', description: 'Accounting sync', eventTypes: ['invoice.*'] },
    respond: () => (oneIn(6) ? { ...json(500, { error: 'deadlock detected, try again' }), afterMs: 30 } : healthy()),
  },
  {
    endpoint: { id: 'acme-crm', account: 'acme', description: 'CRM import', eventTypes: ['customer.*'] },
    respond: () => (oneIn(4) ? { ...json(422, { error: 'customer.country is required' }), afterMs: 20 } : healthy()),
  },
  {
    endpoint: {
      id: 'globex-warehouse',
      account: 'globex',
      description: 'Warehouse',
      eventTypes: ['order.*', 'invoice.paid'],
    },
    respond: (minutesAgo) =>
      minutesAgo > 34 && minutesAgo < 42 ? { ...json(503, { error: 'down for a deploy' }), afterMs: 5 } : healthy(),
  },
  {
    endpoint: {
      id: 'globex-reports',
      account: 'globex',
      description: 'Reporting, which is slow',
      eventTypes: ['invoice.overdue', 'customer.*'],
      timeoutMs: 3000,
    },
    // Quicker in the past, since each of those minutes waits for its answers.
    respond: (minutesAgo) => ({ ...healthy(), afterMs: minutesAgo > 0 ? randomInt(150, 300) : randomInt(900, 3400) }),
  },
  {
    endpoint: { id: 'initech-erp', account: 'initech', description: 'ERP bridge' },
    respond: (minutesAgo) => (minutesAgo < 14 ? { status: 502, body: BAD_GATEWAY, afterMs: 12 } : healthy()),
  },
  {
    endpoint: { id: 'payments', account: 'demo', description: 'Payments service', sources: ['stripe-eu'] },
    respond: healthy,
  },
];

/** Each character listens at the path of its endpoint's id. */
export async function answerAsCast({ path }: Delivery, minutesAgo: number): Promise<Answer> {
  const character = CAST.find(({ endpoint }) => path === `/${endpoint.id}`);
  if (!character) return { status: 404 };
  const { afterMs, ...answer } = character.respond(minutesAgo);
  return delay(afterMs, answer);
}
