import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, readdir, rm, symlink } from 'node:fs/promises';
import { connect, createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export class DataFolderLockedError extends Error {
  override readonly name = 'DataFolderLockedError';
  readonly code = 'data_folder_locked';

  constructor(folder: string, pid: number) {
    super(
      `The data folder ${folder} is in use by another Waybill (process ${pid}). ` +
        'Stop that one, or set WAYBILL_DATA_DIR to another folder.',
    );
  }
}

/**
 * Keeps other processes out of a folder, and returns the way to let go.
 *
 * Each contender listens on a socket of its own in the folder, and then tries the others'. A socket answers for exactly
 * as long as its process lives, whatever becomes of process ids. Of two that start at once, at least one sees the other.
 */
export async function lockFolder(folder: string): Promise<() => Promise<void>> {
  const locks = join(folder, 'locks');
  const mine = `${process.pid}-${randomBytes(4).toString('hex')}`;
  const server = createServer((socket) => socket.destroy()).unref();
  const unlock = async (): Promise<void> => {
    server.close();
    await rm(join(locks, mine), { force: true });
  };

  await mkdir(locks, { recursive: true, mode: 0o700 });
  try {
    await withShortPath(locks, async (path) => {
      await once(server.listen(join(path, mine)), 'listening');
      for (const other of (await readdir(path)).filter((name) => name !== mine)) {
        if (await answers(join(path, other))) throw new DataFolderLockedError(folder, Number.parseInt(other, 10));
        await rm(join(path, other), { force: true });
      }
    });
  } catch (error) {
    await unlock();
    throw error;
  }
  return unlock;
}

// A socket's path is cut off at about 100 bytes.
async function withShortPath(folder: string, work: (path: string) => Promise<void>): Promise<void> {
  const temporary = await mkdtemp(join(tmpdir(), 'waybill-'));
  try {
    await symlink(folder, join(temporary, 'to'));
    await work(join(temporary, 'to'));
  } finally {
    await rm(temporary, { recursive: true });
  }
}

function answers(path: string): Promise<boolean> {
  return new Promise((resolve) => {
    const socket = connect(path, () => {
      socket.destroy();
      resolve(true);
    });
    // Any other failure, such as a full backlog, leaves room for a live holder.
    socket.on('error', ({ code }: NodeJS.ErrnoException) => resolve(code !== 'ECONNREFUSED' && code !== 'ENOENT'));
  });
}
