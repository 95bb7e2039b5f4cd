import { type ClientBase, Pool, type PoolConfig } from 'pg';

export interface PoolOptions extends PoolConfig {
  /** Makes the server give up on a statement too, where the connection is not shared through a pooler. */
  serverTimeoutMs?: number;
  onError?: (error: Error) => void;
}

export function createPool({ serverTimeoutMs, onError, ...config }: PoolOptions): Pool {
  const pool = new Pool({
    keepAlive: true,
    keepAliveInitialDelayMillis: 10_000,
    // A connection holds the plans of the hot SQL functions, so it is worth keeping through a lull.
    idleTimeoutMillis: 300_000,
    // eslint-disable-next-line @typescript-eslint/no-misused-promises -- the pool awaits it, though its types say void
    onConnect: (client) => prepareSession(client, serverTimeoutMs),
    ...config,
  });
  pool.on('error', (error) => onError?.(error));
  // The pool listens only to idle clients. Whoever holds one learns of the failure from their next query.
  pool.on('connect', (client) => client.on('error', () => undefined));
  // Prisma returns a connection even when its rollback timed out. The next user's writes would never be committed.
  pool.on('release', (_error, client) => {
    if (client.getTransactionStatus() !== 'I') void client.end();
  });
  return pool;
}

async function prepareSession(client: ClientBase, serverTimeoutMs: number | undefined): Promise<void> {
  // Prisma reads and writes times without their offset. The time zone is one of the few settings that PgBouncer
  // carries from one server connection to the next.
  await client.query(`set time zone 'UTC'`);
  if (serverTimeoutMs === undefined) return;
  // A pooler announces a process id of its own making. There the setting would leak to its other clients.
  await client.query(`select set_config('statement_timeout', $1, false) where pg_backend_pid() = $2`, [
    serverTimeoutMs,
    (client as ClientBase & { processID: number }).processID,
  ]);
}
