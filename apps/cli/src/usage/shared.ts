import { type Command, Option } from 'commander';
import { webUrl, wholeNumber } from '../terminal/arguments';

export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

export function jsonOption(): Option {
  return new Option('--json', 'print the result as JSON');
}

/** For a command that Waybill delivers to. */
export function withPlaceOptions(command: Command): Command {
  return command
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('-p, --port <number>', 'the port to listen on (default: a free one)', wholeNumber(0, 65_535))
    .option('--public-url <url>', 'how Waybill reaches that port, through a tunnel or from a container', webUrl);
}
