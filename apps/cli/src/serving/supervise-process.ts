import { Log, type RunningServices } from '@waybill/service';

/** Ties the process to the services: a signal drains them and exits with 0, and a crash is logged safely. */
export function superviseProcess({ app, stop }: Pick<RunningServices, 'app' | 'stop'>): void {
  const log = app.get(Log);

  // A repeated signal changes nothing: under npm, one Ctrl-C arrives twice.
  for (const signal of ['SIGTERM', 'SIGINT']) process.on(signal, () => void stop().then(() => process.exit(0)));

  // Node's own report would print every property of the error, and those can hold a query's values.
  process.on('uncaughtException', (error) => {
    log.fatal({ err: error }, 'Waybill crashed');
    process.exit(1);
  });
}
