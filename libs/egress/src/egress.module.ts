import { Module } from '@nestjs/common';
import { CoreSettings, provideSettings } from '@waybill/service';
import { Egress } from './egress';
import { EgressSettings } from './egress.settings';

@Module({
  providers: [
    provideSettings(EgressSettings),
    {
      provide: Egress,
      inject: [CoreSettings, EgressSettings],
      useFactory: ({ allowedNetworks }: CoreSettings, { proxyUrl }: EgressSettings) =>
        new Egress({ allowedNetworks, proxyUrl }),
    },
  ],
  exports: [Egress],
})
export class EgressModule {}
