import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { HealthService } from './health.service';
import { HistoryController } from './history.controller';
import { OverviewService } from './overview.service';
import { RollupsService } from './rollups.service';
import { VisibleAccounts } from './visible-accounts';

@Module({
  imports: [CommonModule],
  controllers: [HistoryController],
  providers: [HealthService, OverviewService, RollupsService, VisibleAccounts],
})
export class HistoryModule {}
