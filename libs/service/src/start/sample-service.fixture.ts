import { Body, Controller, Get, Module, Param, Post, Query } from '@nestjs/common';
import { Type } from 'class-transformer';
import { IsInt, IsOptional, IsString, ValidateNested } from 'class-validator';
import { Problem } from '@waybill/domain';
import { Database } from '@waybill/ledger';
import { api, LogCapture, onCleanUp } from '@waybill/testing';
import { Allow, asInteger, Caller, provideSettings, Public, Runtime, Setting, startServices } from '..';

export class SampleSettings {
  @Setting('SAMPLE_SIZE', 'A size.', asInteger(1, 9))
  readonly size: number = 1;
}

class Limits {
  @IsInt() rate: number;
}

class Thing {
  @IsOptional() @IsString() name?: string;
  @IsOptional() @ValidateNested() @Type(() => Limits) limits?: Limits;
  @IsOptional() anything?: unknown;
}

@Controller()
@Allow('operator')
export class SampleController {
  /** Each answers one waiting request to `/slow`. */
  readonly waiting = [];

  constructor(private readonly db: Database) {}

  @Get('me')
  @Allow('operator', 'viewer', 'portal')
  me(@Caller() caller) {
    return caller;
  }

  @Post('things')
  create(@Body() thing: Thing) {
    return thing;
  }

  @Get('things/:id')
  read(@Param('id') id: string) {
    throw new Problem(410, 'gone', 'It has expired.', { headers: { 'x-why': 'age' }, fields: { length: id.length } });
  }

  @Get('pg')
  viaPg(@Query('id') id: string) {
    return this.db.query('select $1::uuid', [id]);
  }

  @Get('prisma')
  viaPrisma(@Query('id') id: string) {
    return this.db.prisma.auditEntry.findMany({ where: { id } });
  }

  @Get('slow')
  @Public()
  slow() {
    return new Promise((resolve) => this.waiting.push(resolve));
  }
}

@Controller()
class ForgetfulController {
  @Get('forgotten')
  forgotten() {
    return 'secret';
  }
}

@Module({ controllers: [SampleController, ForgetfulController], providers: [provideSettings(SampleSettings)] })
class SampleModule {
  constructor(private readonly runtime: Runtime) {}

  onModuleInit() {
    this.runtime.fastify.register(async (scope) => {
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', { parseAs: 'buffer' }, (_request, body, done) => done(null, body));
      scope.post('/raw', { bodyLimit: 10 }, async ({ body }) => body);
    });
  }
}

export async function startSample(env, { clock, services = ['receiver'] } = {}) {
  const logs = new LogCapture();
  const modules = Object.fromEntries(services.map((name) => [name, SampleModule]));
  const running = await startServices({ modules, env, clock, logStream: logs });
  onCleanUp(running.stop);
  return { ...running, logs, db: running.app.get(Database), operator: api(running.url, running.operatorKey) };
}
