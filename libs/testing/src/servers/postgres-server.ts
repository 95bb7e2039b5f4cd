import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from 'pg';
import { freePort, LOOPBACK } from '../loopback';
import { ManagedProcess } from '../managed-process';
import { createServerFolder, findPostgresProgram, unprivilegedUser } from './programs';

/** A private PostgreSQL on loopback. It keeps its URL across restarts. */
export class PostgresServer {
  readonly url: string;
  readonly process: ManagedProcess;
  private readonly password = randomBytes(16).toString('hex');
  private readonly user = unprivilegedUser();
  private readonly folder = createServerFolder('postgres', this.user);
  private readonly data = join(this.folder, 'data');

  private constructor(port: number, settings: Record<string, string>) {
    this.url = `postgres://postgres:${this.password}@${LOOPBACK}:${port}/postgres`;
    const all = { port, listen_addresses: LOOPBACK, unix_socket_directories: '', max_connections: 300, ...settings };
    const flags = Object.entries(all).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
    this.process = new ManagedProcess(findPostgresProgram('postgres'), ['-D', this.data, ...flags], {
      ...this.user,
      cwd: this.folder,
    });
  }

  /** Durable as PostgreSQL is by default, unless the settings say otherwise. */
  static async start(settings: Record<string, string> = {}): Promise<PostgresServer> {
    const server = new PostgresServer(await freePort(), settings);
    await server.wipe();
    return server;
  }

  /** Ends every process of the server with no checkpoint, so that the next start recovers from its log. */
  async kill(): Promise<void> {
    await this.process.stop('SIGQUIT');
  }

  /** Shuts it down cleanly, if it still runs, and starts it on the same data. */
  async restart(): Promise<void> {
    await this.process.stop('SIGINT');
    await this.process.launchUntil(async () => {
      const client = new Client(this.url);
      await client.connect();
      await client.end();
      return true;
    });
  }

  /** Starts it again with no data. */
  async wipe(): Promise<void> {
    await this.kill();
    await rm(this.data, { recursive: true, force: true });
    const passwordFile = join(this.folder, 'password');
    await writeFile(passwordFile, this.password, { mode: 0o644 });
    await promisify(execFile)(
      findPostgresProgram('initdb'),
      [
        '-D',
        this.data,
        '-U',
        'postgres',
        '-A',
        'password',
        '--pwfile',
        passwordFile,
        '-E',
        'UTF8',
        '--no-locale',
        '--no-sync',
      ],
      { ...this.user, cwd: this.folder },
    );
    await this.restart();
  }

  /** Ends it for good, and removes its data. */
  async stop(): Promise<void> {
    await this.kill();
    await rm(this.folder, { recursive: true, force: true });
  }
}
