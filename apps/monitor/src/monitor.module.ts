import { Module } from '@nestjs/common';
import { AlertsModule } from './alerts';
import { HistoryModule } from './history';
import { PlatformModule } from './platform';
import { StatusPageModule } from './status-page';

@Module({ imports: [AlertsModule, HistoryModule, PlatformModule, StatusPageModule] })
export class MonitorModule {}
