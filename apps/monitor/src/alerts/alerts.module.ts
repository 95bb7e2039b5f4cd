import { Module } from '@nestjs/common';
import { EgressModule } from '@waybill/egress';
import { LeadershipModule } from '../leadership';
import { MonitorSettingsModule } from '../monitor-settings.module';
import { AlertBook } from './alert-book';
import { AlertUpkeep } from './alert-upkeep';
import { Confirmations } from './notifications/confirmations';
import { Dispatcher } from './notifications/dispatcher';
import { Mailer } from './notifications/mailer';
import { Sender } from './notifications/sender';
import { LaneWatch } from './rules/lane-watch';
import { TrafficWatch } from './rules/traffic-watch';

@Module({
  imports: [EgressModule, LeadershipModule, MonitorSettingsModule],
  providers: [AlertBook, AlertUpkeep, Confirmations, Dispatcher, LaneWatch, Mailer, Sender, TrafficWatch],
  exports: [AlertBook, Sender],
})
export class AlertsModule {}
