import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { HealthService } from './health.service';
import { HistoryController } from './history.controller';
import { OverviewService } from './overview.service';
import { RollupsService } from './rollups.service';
import { StandbyFolding } from './standby-folding';
import { VisibleAccounts } from './visible-accounts';

@Module({
  imports: [CommonModule],
  controllers: [HistoryController],
  providers: [HealthService, OverviewService, RollupsService, StandbyFolding, VisibleAccounts],
})
export class HistoryModule {}
