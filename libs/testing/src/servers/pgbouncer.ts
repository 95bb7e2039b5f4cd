import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { onCleanUp } from '../cleanup';
import { freePort, isListening, LOOPBACK } from '../loopback';
import { ManagedProcess } from '../managed-process';
import { createServerFolder, findProgram, unprivilegedUser } from './programs';

/** Puts PgBouncer in transaction mode before a database, and returns the URL that leads through it. */
export async function startPgBouncer(databaseUrl: string): Promise<string> {
  const url = new URL(databaseUrl);
  const user = unprivilegedUser();
  const folder = createServerFolder('pgbouncer', user);
  const port = await freePort();
  const password = url.password && `password='${decodeURIComponent(url.password).replaceAll("'", "''")}'`;
  const settings = [
    '[databases]',
    `${url.pathname.slice(1)} = host=${url.hostname} port=${url.port || 5432} user=${url.username} ${password}`,
    '[pgbouncer]',
    `listen_addr = ${LOOPBACK}`,
    `listen_port = ${port}`,
    'unix_socket_dir =',
    'auth_type = any',
    'pool_mode = transaction',
    // Hands out a different session each time, so that code which relies on one fails.
    'server_round_robin = 1',
  ];
  const file = join(folder, 'pgbouncer.ini');
  await writeFile(file, `${settings.join('\n')}\n`, { mode: 0o644 });

  const pgbouncer = new ManagedProcess(findProgram('pgbouncer'), [file], { ...user, cwd: folder });
  onCleanUp(async () => {
    await pgbouncer.kill();
    await rm(folder, { recursive: true, force: true });
  });
  await pgbouncer.launchUntil(() => isListening(port));
  url.host = `${LOOPBACK}:${port}`;
  return url.href;
}
