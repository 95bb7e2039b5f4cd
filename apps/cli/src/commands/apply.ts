import { carryOut } from '../applying/carry-out';
import { checkReferences, checkRules } from '../applying/check-rules';
import { checkShapes } from '../applying/check-shapes';
import { ConfigurationApi } from '../applying/configuration-api';
import { isDifference, plan, type Pruning } from '../applying/plan';
import { readEntries } from '../applying/read-entries';
import { type Difference, differenceOf, printDifference } from '../applying/show-plan';
import { YamlFile } from '../applying/yaml-file';
import { findTarget } from '../connection/target';
import { readInput } from '../sending/read-payload';
import { interruption } from '../terminal/interruption';
import { print, printJson } from '../terminal/output';

export interface ApplyOptions extends Pruning {
  reason: string;
  dryRun?: boolean;
  json?: boolean;
}

export async function apply(name: string, options: ApplyOptions): Promise<void> {
  const { reason, dryRun = false, json } = options;
  const file = new YamlFile(name === '-' ? 'stdin' : name, await readInput(name));
  const reading = readEntries(file.content, process.env);
  const { entries } = reading;
  file.refuse(reading.faults);

  const api = new ConfigurationApi(findTarget(process.env), reason);
  const [schemas, existing] = await Promise.all([api.schemas(), api.existing()]);
  file.refuse(checkShapes(entries, schemas));
  file.refuse([...entries.flatMap(checkRules), ...checkReferences(entries, existing)]);

  const steps = plan(reading, existing, options);
  const changes = steps.filter(isDifference).map(differenceOf);
  const uncompared = steps.flatMap((step) =>
    step.action === 'update' ? step.uncompared.map((field) => `${step.id}.${field}`) : [],
  );
  if (!json) changes.forEach(printDifference);
  if (!dryRun) await carryOut(steps, api, file, interruption().signal);

  if (json) return printJson({ dryRun, changes, uncompared });
  print(['bold', summaryOf(changes, dryRun)]);
  if (uncompared.length > 0) {
    print([
      'dim',
      `Secrets cannot be compared, so these ${dryRun ? 'would be' : 'were'} set as given: ${uncompared.join(', ')}`,
    ]);
  }
}

function summaryOf(changes: Difference[], dryRun: boolean): string {
  if (changes.length === 0) return 'No changes.';
  const [created, updated, deleted] = ['create', 'update', 'delete'].map(
    (wanted) => changes.filter(({ action }) => action === wanted).length,
  );
  if (dryRun) return `Dry run: ${created} to create, ${updated} to update, ${deleted} to delete.`;
  return `${created} created, ${updated} updated, ${deleted} deleted.`;
}
