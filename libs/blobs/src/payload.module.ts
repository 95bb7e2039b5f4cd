import { Module } from '@nestjs/common';
import { CoreSettings, Keyring, Log } from '@waybill/service';
import { openBlobStore } from './open-blob-store';
import { PayloadBlobs } from './payload-blobs';
import { PayloadVault } from './payload-vault';

@Module({
  providers: [
    {
      provide: PayloadVault,
      inject: [CoreSettings, Keyring, Log],
      useFactory: ({ blobUrl }: CoreSettings, keyring: Keyring, log: Log) =>
        new PayloadVault(keyring, new PayloadBlobs(blobUrl ? openBlobStore(blobUrl) : undefined, log)),
    },
  ],
  exports: [PayloadVault],
})
export class PayloadModule {}
