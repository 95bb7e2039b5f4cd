import { Module } from '@nestjs/common';
import { provideSettings } from '@waybill/service';
import { MonitorSettings } from './monitor.settings';

@Module({ providers: [provideSettings(MonitorSettings)], exports: [MonitorSettings] })
export class MonitorSettingsModule {}
