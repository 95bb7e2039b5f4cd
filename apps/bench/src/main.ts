import { constants } from 'node:os';
import { cleanUp } from '@waybill/testing';
import { Report } from './report/report';
import { Servers } from './rig/servers';
import { readOptions } from './running/options';
import { runTrials } from './running/run-trials';
import { DEFAULT_SCENARIOS, SCENARIOS } from './scenarios';

async function main(): Promise<number> {
  const options = readOptions(SCENARIOS.map(({ name }) => name));
  if (options.list) {
    for (const scenario of SCENARIOS) {
      console.log(`${DEFAULT_SCENARIOS.includes(scenario) ? '*' : ' '} ${scenario.name.padEnd(18)}${scenario.summary}`);
    }
    console.log('\n* runs when no scenario is named');
    return 0;
  }

  const named = SCENARIOS.filter(({ name }) => options.scenarios.includes(name));
  const scenarios = named.length > 0 ? named : DEFAULT_SCENARIOS;
  const servers = new Servers();
  const report = new Report(scenarios, options);
  let stopping: Promise<void> | undefined;
  const stop = (): Promise<void> => (stopping ??= cleanUp().finally(() => servers.stop()));
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(signal, () => void stop().finally(() => process.exit(128 + constants.signals[signal])));
  }

  try {
    console.error('Starting PostgreSQL and RabbitMQ');
    report.versions = await servers.start();
    for await (const outcome of runTrials(scenarios, options, servers)) {
      if (stopping) break;
      report.add(outcome);
    }
  } finally {
    await stop();
  }
  console.log(report.markdown());
  console.error(`Results: ${report.folder}`);
  return report.hasFailures() ? 1 : 0;
}

// A run that failed may have left its load going, which must not keep the process alive.
void main().then((code) => process.stdout.write('', () => process.exit(code)));
