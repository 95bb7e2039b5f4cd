import { Controller, Get, Header } from '@nestjs/common';
import { Problem } from '@waybill/domain';
import { Allow, Caller, Public } from '../auth/access';
import type { Actor } from '../auth/actor';
import { Telemetry } from '../telemetry/telemetry';
import { Readiness, type ReadinessReport } from './readiness';

@Controller()
export class HealthController {
  constructor(
    private readonly readiness: Readiness,
    private readonly telemetry: Telemetry,
  ) {}

  @Get('healthz')
  @Public()
  health(): { status: 'ok' } {
    return { status: 'ok' };
  }

  @Get('readyz')
  @Public()
  async ready(): Promise<ReadinessReport> {
    const { status, checks } = await this.readiness.report();
    if (status === 'ready') return { status, checks };
    const down = Object.keys(checks).filter((name) => checks[name] === 'down');
    const detail = status === 'stopping' ? 'This process is stopping.' : `Waiting for: ${down.join(', ')}.`;
    throw new Problem(503, status, detail, { fields: { checks } });
  }

  @Get('metrics')
  @Allow('operator', 'viewer')
  @Header('content-type', 'text/plain; version=0.0.4; charset=utf-8')
  metrics(@Caller() caller: Actor): Promise<string> {
    if (caller.accounts !== null) {
      throw new Problem(403, 'forbidden', 'Metrics cover every account. Use a key that is not limited to some.');
    }
    return this.telemetry.scrape();
  }
}
