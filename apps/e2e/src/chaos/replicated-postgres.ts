import { execFile } from 'node:child_process';
import { rename, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { promisify } from 'node:util';
import {
  findPostgresProgram,
  freePort,
  LOOPBACK,
  ManagedProcess,
  onCleanUp,
  PostgresServer,
  until,
} from '@waybill/testing';
import { Client } from 'pg';

const STANDBY_NAME = 'standby';

/** A private PostgreSQL whose commits wait for a standby. Its URL always leads to the primary. */
export class ReplicatedPostgres {
  private readonly standbyData: string;
  private readonly standbyUrl: string;
  private readonly standby: ManagedProcess;

  private constructor(
    readonly primary: PostgresServer,
    private readonly primaryData: string,
    private readonly owner: { uid: number; gid: number; cwd: string },
    standbyPort: number,
  ) {
    this.standbyData = `${primaryData}-standby`;
    this.standbyUrl = Object.assign(new URL(primary.url), { port: standbyPort }).href;
    const settings = {
      port: standbyPort,
      listen_addresses: LOOPBACK,
      unix_socket_directories: '',
      // A standby refuses to start with fewer than its primary.
      max_connections: 300,
      cluster_name: STANDBY_NAME,
      wal_retrieve_retry_interval: '200ms',
    };
    const flags = Object.entries(settings).flatMap(([name, value]) => ['-c', `${name}=${value}`]);
    this.standby = new ManagedProcess(findPostgresProgram('postgres'), ['-D', this.standbyData, ...flags], owner);
  }

  static async start(): Promise<ReplicatedPostgres> {
    const primary = await PostgresServer.start({ synchronous_standby_names: STANDBY_NAME, wal_keep_size: '1GB' });
    onCleanUp(() => primary.stop());
    const data = String(await ask(primary.url, 'show data_directory'));
    const { uid, gid } = await stat(data);
    const pair = new ReplicatedPostgres(primary, data, { uid, gid, cwd: dirname(data) }, await freePort());
    onCleanUp(() => pair.standby.stop('SIGQUIT'));
    await pair.addStandby();
    return pair;
  }

  /**
   * For when the primary is dead. Its data is destroyed, and the promoted standby moves to its port. Commits then
   * hang until a new standby has caught up, as they must if none is to be lost in the next failover.
   */
  async failOver(): Promise<void> {
    await rm(this.primaryData, { recursive: true });
    if (!(await ask(this.standbyUrl, 'select pg_promote()'))) throw new Error('The standby was not promoted.');
    await this.standby.stop('SIGINT');
    await rename(this.standbyData, this.primaryData);
    await this.primary.restart();
    await this.addStandby();
  }

  private async addStandby(): Promise<void> {
    const flags = ['--write-recovery-conf', '--checkpoint=fast', '--no-sync', '--no-manifest'];
    const args = ['--dbname', this.primary.url, '--pgdata', this.standbyData, ...flags];
    await promisify(execFile)(findPostgresProgram('pg_basebackup'), args, this.owner);
    await this.standby.launchUntil(() => ask(this.standbyUrl, 'select pg_is_in_recovery()'));
    await until(() => ask(this.primary.url, `select true from pg_stat_replication where sync_state = 'sync'`));
  }
}

async function ask(url: string, text: string): Promise<unknown> {
  const client = new Client(url);
  await client.connect();
  const { rows } = await client.query<unknown[]>({ text, rowMode: 'array' }).finally(() => client.end());
  return rows[0]?.[0];
}
