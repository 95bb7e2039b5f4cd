import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { scanJson } from '@waybill/domain';

export interface PayloadOptions {
  data?: string;
  file?: string;
  contentType?: string;
}

/** The bytes that the options name, or else the sample. */
export async function readPayload({ data, file, contentType }: PayloadOptions, sample: object): Promise<Buffer> {
  const body = file === undefined ? Buffer.from(data ?? JSON.stringify(sample)) : await readInput(file);
  // Most often a shell has eaten the quotes, and every consumer would get something that it cannot parse.
  if (contentType === undefined && !scanJson(body)) {
    throw new Error('The payload is not JSON. Check its quotes, or give --content-type to send it as it is.');
  }
  return body;
}

/** A file, or standard input for `-`. */
export async function readInput(file: string): Promise<Buffer> {
  if (file === '-') return buffer(process.stdin);
  return readFile(file).catch(({ code }: NodeJS.ErrnoException) => {
    throw new Error(`Cannot read ${file} (${code === 'ENOENT' ? 'there is no such file' : code}).`);
  });
}
