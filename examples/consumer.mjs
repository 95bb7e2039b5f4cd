// WAYBILL_KEY=… node examples/consumer.mjs
// Registers an endpoint, verifies each delivery, and handles each message once however often it arrives.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { Webhook, WebhookVerificationError } from 'standardwebhooks';
import { createClient, dataOf } from 'waybill';

const { WAYBILL_URL = 'http://127.0.0.1:8080', WAYBILL_KEY, PORT = '3000' } = process.env;

// In production this is a unique column, written in the same transaction as the work: see docs/consumers.md.
const handled = new Set();

async function receive(request) {
  // The signature covers the bytes as they came, so nothing may parse them first.
  const invoice = new Webhook(endpoint.secret).verify(await buffer(request), request.headers);
  const id = request.headers['webhook-id'];
  if (handled.has(id)) return console.log(`Skipped ${id}, which was handled before.`);
  console.log(`Handled ${id}: invoice ${invoice.id}.`);
  handled.add(id);
}

const server = createServer((request, response) =>
  receive(request).then(
    () => response.writeHead(204).end(),
    (error) => response.writeHead(error instanceof WebhookVerificationError ? 401 : 500).end(),
  ),
);
await once(server.listen(Number(PORT), '127.0.0.1'), 'listening');

const waybill = createClient({ url: WAYBILL_URL, key: WAYBILL_KEY });
const url = `http://127.0.0.1:${server.address().port}`;
const endpoint = await dataOf(
  waybill.POST('/v1/endpoints', { body: { account: 'demo', url, eventTypes: ['invoice.*'] } }),
);
console.log(`Listening at ${url} as ${endpoint.id}.`);

process.once('SIGINT', async () => {
  await waybill.DELETE('/v1/endpoints/{id}', { params: { path: { id: endpoint.id } } }).finally(() => server.close());
});
