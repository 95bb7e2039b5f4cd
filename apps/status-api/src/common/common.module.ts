import { Module } from '@nestjs/common';
import { provideSettings } from '@waybill/service';
import { AccountScope } from './account-scope';
import { Allowances } from './allowances';
import { Audit } from './audit';
import { ConfigurationStore } from './configuration-store';
import { LimitSettings } from './limit.settings';

@Module({
  providers: [AccountScope, Allowances, Audit, ConfigurationStore, provideSettings(LimitSettings)],
  exports: [AccountScope, Allowances, Audit, ConfigurationStore, LimitSettings],
})
export class CommonModule {}
