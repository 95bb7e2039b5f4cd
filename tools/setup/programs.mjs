import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { root } from '../build/workspace.mjs';
import { fail, succeeds } from './run.mjs';

const POSTGRES_BASE = '/usr/lib/postgresql';

// Each Debian package, and the program that shows it is there.
const PROGRAMS = {
  postgresql: 'initdb',
  'rabbitmq-server': 'rabbitmq-server',
  chromium: 'chromium',
  pgbouncer: 'pgbouncer',
  prometheus: 'promtool',
  'redis-server': 'redis-server',
  'docker-compose': 'docker-compose',
};

/** Installs those of these Debian packages whose programs are missing, or says how to. */
export function installPrograms(packages) {
  const findMissing = () => packages.filter((name) => !isPresent(PROGRAMS[name]));
  const wanted = findMissing();
  if (wanted.length > 0 && isPresent('apt-get')) installWithApt(wanted);

  const missing = findMissing();
  if (missing.length === 0) return;
  fail(
    `These programs are needed and could not be installed: ${missing.map((name) => PROGRAMS[name]).join(', ')}.\n` +
      `On Debian or Ubuntu, run:\n\n  sudo apt-get install --no-install-recommends ${missing.join(' ')}\n\n` +
      'Elsewhere, install them and put them on the PATH. No system service has to run.',
  );
}

function installWithApt(packages) {
  console.error(`Installing ${packages.join(', ')} with apt-get…`);
  const install = [`${root}/tools/setup/apt-install.sh`, ...packages];
  if (process.getuid() === 0) succeeds('sh', install);
  else succeeds('sudo', ['--non-interactive', 'sh', ...install]);
}

function isPresent(program) {
  const postgres = existsSync(POSTGRES_BASE)
    ? readdirSync(POSTGRES_BASE).map((it) => join(POSTGRES_BASE, it, 'bin'))
    : [];
  const folders = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...postgres];
  return folders.some((folder) => existsSync(join(folder, program)));
}
