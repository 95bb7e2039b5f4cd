import { poll } from '../connection/poll';
import { messageOf } from '../terminal/failure';
import { progress } from '../terminal/output';
import {
  type Check,
  type Drill,
  type DrillReport,
  EVIDENCE,
  type EvidenceKind,
  type Expectations,
  type Finding,
} from './drill';
import { scrape, sightAlert, sightLine, sightMetric } from './signals';
import type { Stage } from './stage';

type Evidence = DrillReport['evidence'];

/** The monitor's slowest rules run every 30 s. */
const EVIDENCE_WITHIN_MS = 42_000;
/** A counter moves when its attempt is recorded, so once the outcome is known there is little to wait for. */
const METRIC_WITHIN_MS = 3000;

export async function runDrills(
  drills: readonly Drill[],
  stage: Stage,
  withinMs = EVIDENCE_WITHIN_MS,
): Promise<DrillReport[]> {
  const evidence = new Map<Drill, Evidence>();
  const quietChecks: (() => Promise<void>)[] = [];

  async function runTogether(group: Drill[]): Promise<void> {
    const round = { stage, endMs: performance.now() + withinMs, metricsBefore: await scrape(stage.waybill) };
    const run = async (drill: Drill): Promise<void> => {
      const expected = await drill.cause(stage);
      const found = await gather(expected, round);
      evidence.set(drill, found);
      if (expected.alert.rule) return;
      quietChecks.push(
        async () => void (found.alert = await settle(() => sightAlert(expected.alert, stage), stage, 0)),
      );
    };
    await Promise.all(
      group.map(async (drill) => {
        await run(drill).catch((error: unknown) => evidence.set(drill, allAs('failed', messageOf(error))));
        progress(`${evidence.size} of ${drills.length} drills done…`);
      }),
    );
    stage.signal.throwIfAborted();
  }

  await runTogether(drills.filter(({ restarts }) => !restarts));
  for (const drill of drills.filter(({ restarts }) => restarts && stage.throwaway)) await runTogether([drill]);
  // Again at the end, when the other drills' alerts have shown that the monitor has had its look.
  await Promise.all(quietChecks.map((check) => check()));

  const outOfReach = "the drill cannot restart a deployment's worker; run it without WAYBILL_URL to see this one";
  return drills.map((drill) => reportOf(drill, evidence.get(drill) ?? allAs('skipped', outOfReach)));
}

async function gather(
  expected: Expectations,
  round: { stage: Stage; endMs: number; metricsBefore: string[] },
): Promise<Evidence> {
  const { stage, endMs, metricsBefore } = round;
  const { throwaway, waybill } = stage;
  const inTime = (check: Check): Promise<Finding> => settle(check, stage, endMs - performance.now());
  const outcome = await inTime(expected.outcome);
  const counted: Check = async () => sightMetric(expected.metric, metricsBefore, await scrape(waybill));
  const metric = await settle(counted, stage, METRIC_WITHIN_MS);
  // Each process counts for itself, and a deployment's address may lead to another than the one that did the work.
  const elsewhere = `${metric.detail} here; look at the process that did the work`;
  return {
    response: await settle(expected.response, stage, 0),
    state: await inTime(expected.state),
    metric: metric.result === 'failed' && !throwaway ? { result: 'skipped', detail: elsewhere } : metric,
    log: throwaway
      ? await inTime(() => sightLine(expected.log, throwaway.log))
      : { result: 'skipped', detail: `not visible from outside; look for ${JSON.stringify(expected.log.where)}` },
    alert: await settle(
      () => sightAlert(expected.alert, stage),
      stage,
      expected.alert.rule ? endMs - performance.now() : 0,
    ),
    outcome,
  };
}

async function settle(check: Check, { signal }: Stage, withinMs: number): Promise<Finding> {
  try {
    const { ok, seen } = await poll(check, (sighting) => sighting.ok, { withinMs, signal });
    return { result: ok ? 'passed' : 'failed', detail: seen };
  } catch (error) {
    return { result: 'failed', detail: messageOf(error) };
  }
}

function allAs(result: Finding['result'], detail: string): Evidence {
  return Object.fromEntries(EVIDENCE.map((kind) => [kind, { result, detail }])) as Record<EvidenceKind, Finding>;
}

function reportOf({ name, story }: Drill, evidence: Evidence): DrillReport {
  const results = Object.values(evidence).map(({ result }) => result);
  const result = results.includes('failed') ? 'failed' : results.includes('passed') ? 'passed' : 'skipped';
  return { name, story, result, evidence };
}
