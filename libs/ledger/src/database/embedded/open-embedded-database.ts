import { mkdir } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { MINUTE_MS, SECOND_MS } from '@waybill/domain';
import { Database } from '../database';
import { createPool } from '../pool';
import { openDurablePGlite } from './durable-pglite';
import { lockFolder } from './folder-lock';
import { InProcessSocket } from './in-process-socket';
import { maintain } from './maintenance';

const MAINTENANCE_INTERVAL_MS = 15 * SECOND_MS;

/** PostgreSQL inside this process, with its files in the data folder. */
export async function openEmbeddedDatabase(dataDir: string, onError?: (error: Error) => void): Promise<Database> {
  const folder = resolve(dataDir);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const unlock = await lockFolder(folder);
  const pglite = await openDurablePGlite(join(folder, 'database')).catch(async (error: unknown) => {
    await unlock();
    throw error;
  });

  let maintaining: Promise<void> | undefined;
  const timer = setInterval(() => {
    if (db.pool.ending) return;
    maintaining ??= maintain(db)
      .catch((error: Error) => (db.pool.ending ? undefined : onError?.(error)))
      .finally(() => (maintaining = undefined));
  }, MAINTENANCE_INTERVAL_MS).unref();

  const db = new Database({
    embedded: true,
    pool: createPool({
      stream: () => new InProcessSocket(pglite),
      // PGlite is a single session.
      max: 1,
      idleTimeoutMillis: 0,
      connectionTimeoutMillis: MINUTE_MS,
      keepAlive: false,
      // Given, so that pg does not take them from PGUSER and the like.
      user: 'postgres',
      database: 'postgres',
      ssl: false,
      onError,
    }),
    afterClose: async () => {
      clearInterval(timer);
      await pglite.close().finally(unlock);
    },
  });
  return db;
}
