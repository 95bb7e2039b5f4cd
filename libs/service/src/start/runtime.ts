import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';
import type { ServiceName } from '@waybill/domain';
import type { FastifyInstance } from 'fastify';
import type { Env } from '../settings/setting';

/** This running instance of Waybill. */
export class Runtime {
  /** Never repeats, though a container keeps its host name and process id across restarts. */
  readonly id: string = `${hostname()}-${process.pid}-${randomBytes(3).toString('hex')}`;
  /** There from `onModuleInit` on. */
  app!: NestFastifyApplication;

  constructor(
    readonly services: readonly ServiceName[],
    readonly env: Env,
    readonly fastify: FastifyInstance,
  ) {}
}
