import { execFile } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { readdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startConsumer, tempFolder } from '@waybill/testing';
import { curlCommand } from './curl-command';

const AWKWARD = `'"$(touch ran)\`touch ran\`\\!`;

describe.each(['sh', 'bash'])('run by %s', (shell) => {
  it.each([
    { name: 'quotes and substitutions', body: Buffer.from(`${AWKWARD}\n`) },
    { name: 'digits and key order', body: Buffer.from('{"b":9007199254740993,"10":2,"2":"é😀"}') },
    { name: 'a leading @', body: Buffer.from('@command.sh') },
    { name: 'no bytes', body: Buffer.alloc(0) },
    { name: 'a byte-order mark and control characters', body: Buffer.from('\uFEFFa\tb\r\n\x1b[0m') },
    { name: 'binary', body: Buffer.from([0, 255, 226, 39, 10]) },
    { name: 'only quotes', body: Buffer.alloc(30_000, "'") },
    { name: '140 KB', body: Buffer.from(randomBytes(70_000).toString('hex')) },
  ])('sends $name once and runs nothing else', async ({ body }) => {
    const consumer = await startConsumer();
    const cwd = tempFolder();
    const path = "/it's/$(>ran)?a=[a]&b={1,2}&c=[1-3]";
    const command = await curlCommand({ url: consumer.url + path, headers: { 'x-note': AWKWARD }, body });
    await writeFile(join(cwd, 'command.sh'), command);
    await promisify(execFile)(shell, ['command.sh'], { cwd, env: { PATH: process.env.PATH } });

    expect(consumer.requests).toMatchObject([{ method: 'POST', url: path, headers: { 'x-note': AWKWARD } }]);
    expect(consumer.requests[0].body.equals(body)).toBe(true);
    expect(consumer.requests[0].headers['content-type']).toBeUndefined();
    expect(await readdir(cwd)).toEqual(['command.sh']);
    expect(command).not.toMatch(/[^\n\P{Cc}]/u);
  });
});
