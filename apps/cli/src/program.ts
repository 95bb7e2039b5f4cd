import { Argument, Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '@waybill/domain';

/** Each command loads its own file when it runs, so that a quick one does not wait for Nest. */
export async function runProgram(version: string): Promise<void> {
  const program = new Command('waybill')
    .description('Receives, stores and delivers webhooks, and shows what happened to each.')
    .version(version)
    .showHelpAfterError('(add --help for usage)');

  program
    .command('start')
    .description('migrate the database, then run services on one port')
    .addArgument(new Argument('[service...]', 'all four unless named').choices(SERVICE_NAMES))
    .action(async (services: ServiceName[]) => (await import('./commands/start.js')).start(services));

  program
    .command('migrate')
    .description('migrate the database and exit')
    .action(async () => (await import('./commands/migrate.js')).migrate());

  try {
    await program.parseAsync();
  } catch (error) {
    program.showHelpAfterError(false).error(error instanceof Error ? error.message : String(error));
  }
}
