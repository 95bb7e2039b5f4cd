// Generates the compose file's keys and passwords under the folder given. Those that exist are kept.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readKey, writeKey } from './key-file.mjs';

const [folder] = process.argv.slice(2);

function kept(name, encoding = 'hex') {
  const file = `${folder}/${name}`;
  if (!existsSync(file)) writeKey(file, randomBytes(32).toString(encoding));
  return readKey(file);
}

const brokerPassword = kept('rabbitmq/password');
kept('grafana/password');
kept('grafana/secret.key');

// Naming a default user also keeps RabbitMQ from creating `guest`.
writeKey(`${folder}/rabbitmq/rabbitmq.conf`, `default_user = waybill\ndefault_pass = ${brokerPassword}`);
writeKey(
  `${folder}/waybill/waybill.env`,
  [
    `DATABASE_URL=postgres://waybill:${kept('postgres/password')}@postgres/waybill`,
    `AMQP_URL=amqp://waybill:${brokerPassword}@rabbitmq`,
    `WAYBILL_OPERATOR_KEY=${kept('waybill/operator.key')}`,
    `WAYBILL_ENCRYPTION_KEY=${kept('waybill/encryption.key', 'base64')}`,
  ].join('\n'),
);

console.log('To read the operator key: docker compose exec status-api cat /keys/operator.key');
