// What a fresh clone needs before anything in it can run. It uses Node alone, since nothing is installed yet.
import './setup/node-version.mjs';
import { installDependencies } from './setup/dependencies.mjs';
import { installPrograms } from './setup/programs.mjs';
import { fail, succeeds } from './setup/run.mjs';

export { handOver } from './setup/run.mjs';

/** The Debian packages behind `PostgresServer` and `RabbitServer`. */
export const SERVERS = ['postgresql', 'rabbitmq-server'];

/** Installs what is missing, the given Debian packages included, and builds what has changed. */
export function setUp(debianPackages = []) {
  installPrograms(debianPackages);
  installDependencies();
  if (!succeeds('npm', ['run', '--silent', 'build'])) fail('The build failed. Its own messages are above.');
}
