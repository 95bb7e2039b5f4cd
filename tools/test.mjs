// `npm test`: sets up a fresh clone, then runs jest with the arguments given.
import { handOver, setUp } from './setup.mjs';

setUp([
  ...(process.env.TEST_DATABASE_URL ? [] : ['postgresql']),
  ...(process.env.TEST_AMQP_URL ? [] : ['rabbitmq-server']),
  'chromium',
  'pgbouncer',
  'prometheus',
  'redis-server',
  'docker-compose',
]);

// PGlite loads parts of itself with import(), which jest allows only under this flag.
const nodeFlags = ['--experimental-vm-modules', '--disable-warning=ExperimentalWarning'];
await handOver([...nodeFlags, 'node_modules/jest/bin/jest.js', ...process.argv.slice(2)]);
