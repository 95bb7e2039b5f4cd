import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ManagedProcess, onCleanUp, tempFolder, WORKSPACE_ROOT } from '@waybill/testing';

it('carries events through every pipeline, and writes its table, figures and chart', async () => {
  const out = tempFolder();
  const main = join(WORKSPACE_ROOT, 'dist/apps/bench/src/main.js');
  const bench = new ManagedProcess(process.execPath, [main, 'throughput', '--quick', '--seconds', '0.2', '--out', out]);
  onCleanUp(() => bench.stop());
  bench.launch();

  const { code } = await bench.exited;
  expect({ code, output: bench.logs.text }).toEqual({ code: 0, output: expect.stringContaining('## Targets') });

  const read = (file: string) => readFileSync(join(out, readdirSync(out)[0], file), 'utf8');
  const [{ trials, targets }] = JSON.parse(read('results.json')).scenarios;
  expect(trials.map((trial) => trial.pipeline)).toEqual(['waybill', 'textbook', 'bullmq', 'relay']);
  expect(targets.map((target) => target.verdict)).not.toContain('not measured');
  expect(read('report.md')).toContain('CPU µs an event: PostgreSQL');
  expect(read('chart.svg')).toContain('BullMQ');
}, 120_000);
