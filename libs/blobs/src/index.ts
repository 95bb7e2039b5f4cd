export type { BlobOptions, BlobStore } from './blob-store';
export { isBlobUrl, openBlobStore } from './open-blob-store';
export { INLINE_BYTES, pathsAddedSince, PayloadVault, type PayloadView } from './payload-vault';
export { PayloadModule } from './payload.module';
