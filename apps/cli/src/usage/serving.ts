import { Argument, type Command } from 'commander';
import { SERVICE_NAMES, type ServiceName } from '@waybill/domain';
import { examples } from './shared';

export function addServingCommands(program: Command): void {
  program
    .command('start')
    .description('migrate the database, then run services on one port')
    .addArgument(new Argument('[service...]', 'all four unless named').choices(SERVICE_NAMES))
    .addHelpText('after', examples('waybill start', 'WAYBILL_PORT=9000 waybill start', 'waybill start receiver'))
    .action(async (services: ServiceName[]) => (await import('../commands/start.js')).start(services));

  program
    .command('migrate')
    .description('migrate the database and exit')
    .action(async () => (await import('../commands/migrate.js')).migrate());
}
