import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { tempFolder, startS3 } from '@waybill/testing';
import type { BlobStore } from './blob-store';
import { isBlobUrl, openBlobStore } from './open-blob-store';

async function keysUnder(store: BlobStore, prefix: string) {
  const keys: string[] = [];
  for await (const key of store.list(prefix)) keys.push(key);
  return keys.sort();
}

let folder: string;
let s3Url: string;
beforeAll(async () => {
  folder = join(tempFolder(), 'not yet', 'made');
  s3Url = await startS3('bucket');
});

describe.each([
  { name: 'a folder', url: () => pathToFileURL(folder).href },
  { name: 'S3', url: () => 's3://bucket/base/' },
])('in $name', ({ url }) => {
  let store: BlobStore;
  beforeAll(() => {
    store = openBlobStore(url());
  });
  afterAll(() => store.close());

  it('knows nothing at first', async () => {
    expect([await store.get('none/a'), await keysUnder(store, 'none/'), await store.folders('none/')]).toEqual([
      undefined,
      [],
      [],
    ]);
  });

  it('keeps exact bytes, replaces them, and deletes them once or twice', async () => {
    const bytes = Buffer.from([0, 255, 226, 10]);
    await store.put('one/a', 'first');
    await store.put('one/a', bytes);
    expect(await store.get('one/a')).toEqual(bytes);
    await store.delete('one/a');
    await store.delete('one/a');
    expect(await store.get('one/a')).toBeUndefined();
  });

  it('deletes a prefix but for the kept keys', async () => {
    for (const key of ['days/1/a', 'days/1/b', 'days/10/a', 'days/2/a']) await store.put(key, key);
    expect((await store.folders('days/')).sort()).toEqual(['1', '10', '2']);
    await store.deletePrefix('days/1/', new Set(['days/1/b']));
    await store.deletePrefix('days/2/');
    expect(await keysUnder(store, 'days/')).toEqual(['days/1/b', 'days/10/a']);
    expect((await store.folders('days/')).sort()).toEqual(['1', '10']);
  });
});

it('has S3 serve a blob with its content type and cache control', async () => {
  const store = openBlobStore('s3://bucket');
  await store.put('index.html', '<p>', { contentType: 'text/html', cacheControl: 'max-age=30' });
  await store.close();
  const response = await fetch(`${s3Url}/bucket/index.html`);
  expect([await response.text(), response.headers.get('content-type'), response.headers.get('cache-control')]).toEqual([
    '<p>',
    'text/html',
    'max-age=30',
  ]);
});

it('does not take a missing bucket for a missing blob', async () => {
  const store = openBlobStore('s3://absent');
  await expect(store.get('a')).rejects.toMatchObject({ name: 'NoSuchBucket' });
  await store.close();
});

it('never shows a reader part of a file, and leaves no drafts', async () => {
  const store = openBlobStore(pathToFileURL(folder).href);
  const versions = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(1_000_000));
  await store.put('page/a', versions[0]);
  let writing = true;
  const writes = Promise.all(versions.map((version) => store.put('page/a', version, { confidential: true }))).finally(
    () => (writing = false),
  );
  while (writing) expect(versions.includes(String(await store.get('page/a')))).toBe(true);
  await writes;
  expect(await readdir(join(folder, 'page'))).toEqual(['a']);
  expect((await stat(join(folder, 'page', 'a'))).mode & 0o007).toBe(0);
});

it('refuses a key that leaves its folder', async () => {
  await expect(openBlobStore(pathToFileURL(folder).href).put('../beside', 'x')).rejects.toThrow('inside its folder');
});

it.each(['', 'blobs', 's3://', 'file://relative/folder', 'ftp://localhost/a'])(
  'does not take %j for a store',
  (text) => {
    expect(isBlobUrl(text)).toBe(false);
  },
);
