import { resolve } from 'node:path';
import { Database } from '@waybill/ledger';
import { CoreSettings, operatorKeyFile, type RunningServices } from '@waybill/service';

/** Readies the embedded default for a first delivery, and says how. On stderr, since stdout is the JSON log. */
export async function welcome({ app, settings }: RunningServices): Promise<void> {
  // Internal, because only such an account may deliver to a listener on this machine.
  const demo = { id: 'demo', name: 'Demo', internal: true };
  await app.get(Database).prisma.account.createMany({ data: [demo], skipDuplicates: true });
  process.stderr.write(welcomeText(settings));
}

export function welcomeText(settings: CoreSettings): string {
  const { listeningUrl, publicUrl, dataDir, operatorKey } = settings;
  const waybill = [...clientVariables(settings), 'npx waybill'].join(' ');
  return `
Waybill is running at ${listeningUrl}
It uses its embedded database, which is for trying Waybill and for development. In production, set DATABASE_URL.

  Console       ${publicUrl}/console
  API           ${publicUrl}/docs
  Operator key  ${operatorKey ? 'in WAYBILL_OPERATOR_KEY' : operatorKeyFile(dataDir)}
  Data          ${resolve(dataDir)}

To see a delivery, start a listener in a second terminal, in this folder:

  ${waybill} listen

Then publish an event to the account "demo" from a third, and watch it arrive:

  ${waybill} send

`;
}

/** What another terminal must be told, beyond the defaults. The key itself is never printed. */
function clientVariables({ listeningUrl, dataDir, operatorKey }: CoreSettings): string[] {
  const defaults = new CoreSettings();
  const variables = listeningUrl === defaults.listeningUrl ? [] : [`WAYBILL_URL=${quoted(listeningUrl)}`];
  if (operatorKey) return [...variables, 'WAYBILL_KEY="$WAYBILL_OPERATOR_KEY"'];
  return dataDir === defaults.dataDir ? variables : [...variables, `WAYBILL_DATA_DIR=${quoted(resolve(dataDir))}`];
}

function quoted(word: string): string {
  return /^[\w./:-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}
