import { resolve } from 'node:path';
import { WORKSPACE_ROOT } from '@waybill/testing';
import { Command, InvalidArgumentError, Option } from 'commander';
import { PIPELINE_NAMES, type PipelineName } from './scenario';

export interface Options {
  scenarios: string[];
  rounds?: number;
  seconds?: number;
  rate?: number;
  quick?: boolean;
  only?: PipelineName;
  profile?: string;
  out: string;
  list?: boolean;
}

export function readOptions(scenarioNames: string[]): Options {
  const command = new Command('npm run bench --')
    .description('Measures Waybill beside its peers, on private servers that it starts.')
    .argument('[scenario...]', 'what to measure; --list names them')
    .option('--list', 'list the scenarios')
    .option('--rounds <n>', 'runs of each trial', positive)
    .option('--seconds <n>', 'measured load in each run', positive)
    .option('--rate <n>', 'events a second, for the trials that have a fixed rate', positive)
    .option('--quick', 'one short round at a hundredth of each size, to see that it runs')
    .addOption(new Option('--only <pipeline>', 'leave out the other pipelines').choices(PIPELINE_NAMES))
    .option('--profile <folder>', "write a CPU profile of each of Waybill's services", fromCaller)
    .option('--out <folder>', 'where the results go', fromCaller, resolve(WORKSPACE_ROOT, '.bench'))
    .parse();

  const unknown = command.args.find((name) => !scenarioNames.includes(name));
  if (unknown !== undefined) command.error(`There is no scenario "${unknown}". --list names them.`);
  return { ...command.opts<Omit<Options, 'scenarios'>>(), scenarios: command.args };
}

function positive(text: string): number {
  const value = Number(text);
  if (!Number.isFinite(value) || value <= 0) throw new InvalidArgumentError('It must be a number above 0.');
  return value;
}

// npm runs scripts in the package's root, and says in INIT_CWD where it was called.
function fromCaller(path: string): string {
  return resolve(process.env.INIT_CWD ?? '', path);
}
