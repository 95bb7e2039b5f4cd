import { Controller, Get, Query } from '@nestjs/common';
import { ApiOperation, ApiTags } from '@nestjs/swagger';
import { type Actor, Allow, Caller } from '@waybill/service';
import { ApiPage, type Page } from '../common';
import { AlertDto, AlertQuery } from './alert.dto';
import { AlertsService } from './alerts.service';

@ApiTags('Alerts')
@Controller('v1/alerts')
export class AlertsController {
  constructor(private readonly alerts: AlertsService) {}

  @Get()
  @Allow('operator', 'viewer', 'application', 'portal')
  @ApiOperation({ summary: 'List alerts' })
  @ApiPage(AlertDto)
  list(@Caller() caller: Actor, @Query() query: AlertQuery): Promise<Page<AlertDto>> {
    return this.alerts.list(caller, query);
  }
}
