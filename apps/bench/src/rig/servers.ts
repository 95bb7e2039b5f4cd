import { queueNames } from '@waybill/broker';
import { onCleanUp, PostgresServer, RabbitServer } from '@waybill/testing';
import { connect } from 'amqplib';
import { Client } from 'pg';
import type { Watched } from './usage';

/** The same for every pipeline. All else is PostgreSQL's default. */
export const POSTGRES_SETTINGS = {
  fsync: 'on',
  synchronous_commit: 'on',
  shared_buffers: '1GB',
  max_wal_size: '8GB',
  maintenance_work_mem: '256MB',
  random_page_cost: '1.1',
  default_toast_compression: 'lz4',
};

export const TEXTBOOK_QUEUE = 'textbook.deliveries';

/** One statement, or several without values, on a connection of its own. */
export async function query<Row extends object>(url: string, text: string, values?: unknown[]): Promise<Row[]> {
  const client = new Client(url);
  await client.connect();
  return (await client.query<Row>(text, values).finally(() => client.end())).rows;
}

export async function queryNumber(url: string, text: string, values?: unknown[]): Promise<number> {
  const [row = {}] = await query(url, text, values);
  return Number(Object.values(row)[0]);
}

/** The private PostgreSQL and RabbitMQ that all runs take turns on. */
export class Servers {
  postgres!: PostgresServer;
  rabbit!: RabbitServer;
  private starting: Promise<{ stop(): Promise<void> }>[] = [];
  private databases = 0;

  /** Gives their versions. */
  async start(): Promise<string[]> {
    const starting = [PostgresServer.start(POSTGRES_SETTINGS), RabbitServer.start()] as const;
    this.starting = [...starting];
    [this.postgres, this.rabbit] = await Promise.all(starting);

    const [row] = await query<{ server_version: string }>(this.postgres.url, 'show server_version');
    const broker = await connect(this.rabbit.url);
    await broker.close();
    return [`PostgreSQL ${row?.server_version}`, `RabbitMQ ${broker.connection.serverProperties.version}`];
  }

  async stop(): Promise<void> {
    await Promise.allSettled(this.starting.map(async (server) => (await server).stop()));
  }

  processes(): [postgres: Watched, rabbit: Watched] {
    return [
      { name: 'PostgreSQL', pid: this.postgres.process.pid },
      { name: 'RabbitMQ', pid: this.rabbit.process.pid },
    ];
  }

  urlOf(database: string): string {
    return new URL(`/${database}`, this.postgres.url).href;
  }

  /** Copying files ends with a checkpoint, so no run pays for the writes of the one before. */
  async freshDatabase(template = 'template0'): Promise<string> {
    const name = `run_${++this.databases}`;
    await query(this.postgres.url, `create database ${name} template ${template} strategy file_copy`);
    onCleanUp(() => query(this.postgres.url, `drop database ${name} with (force)`));
    return this.urlOf(name);
  }

  /** The broker's URL. The run's queues are deleted after it. */
  freshBroker(): string {
    onCleanUp(async () => {
      const connection = await connect(this.rabbit.url);
      const channel = await connection.createChannel();
      for (const name of [TEXTBOOK_QUEUE, ...Object.values({ ...queueNames('waybill') })])
        await channel.deleteQueue(name);
      await connection.close();
    });
    return this.rabbit.url;
  }
}
