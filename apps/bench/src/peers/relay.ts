// A program: the reference, which signs and forwards each event and stores nothing.
import { deliver } from './deliver';
import { serveIntake } from './intake';

// It answers after forwarding, because it has nowhere to keep a backlog.
void serveIntake(async ({ idempotencyKey, body, endpoints }) => {
  await Promise.all(endpoints.map((endpoint) => deliver(endpoint, idempotencyKey, body)));
  return { id: idempotencyKey };
});
