import { fileURLToPath } from 'node:url';
import type { BlobStore } from './blob-store';
import { FolderStore } from './folder-store';
import { S3Store } from './s3-store';

/** Whether the text is `s3://bucket`, with or without a prefix, or `file:///folder`. */
export function isBlobUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, host } = new URL(text);
  return protocol === 's3:' ? host !== '' : protocol === 'file:' && host === '';
}

/** Touches neither the disk nor the network. */
export function openBlobStore(text: string): BlobStore {
  if (!isBlobUrl(text)) throw new Error('A blob store is s3://bucket/prefix or file:///absolute/folder.');
  const url = new URL(text);
  if (url.protocol === 'file:') return new FolderStore(fileURLToPath(url));
  const parts = decodeURIComponent(url.pathname).split('/').filter(Boolean);
  return new S3Store(url.host, parts.map((part) => `${part}/`).join(''));
}
