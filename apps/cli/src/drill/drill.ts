import type { Schemas } from '@waybill/client';
import type { Stage } from './stage';
import type { LogLine } from './throwaway';

export const EVIDENCE = ['response', 'state', 'metric', 'log', 'alert', 'outcome'] as const;
export type EvidenceKind = (typeof EVIDENCE)[number];

/** What was seen, in words, and whether that is what the drill expects. */
export interface Sighting {
  ok: boolean;
  seen: string;
}

/** It is asked again until it is `ok`, or the time is up. */
export type Check = () => Sighting | Promise<Sighting>;

/** A counter that must have risen. */
export interface MetricRise {
  name: string;
  labels: Record<string, string>;
  by: number;
}

export interface ExpectedLine {
  /** Values that pick the line. */
  where: LogLine;
  /** The context that it must carry as well. */
  fields: string[];
}

/** Without a rule, no alert may open: a failure that Waybill absorbs must not wake anybody. */
export interface ExpectedAlert {
  /** The id of an endpoint or source. */
  about: string;
  rule?: Schemas['Alert']['rule'];
  state?: Schemas['Alert']['state'];
}

export interface Expectations {
  response: Check;
  state: Check;
  metric: MetricRise;
  log: ExpectedLine;
  alert: ExpectedAlert;
  outcome: Check;
}

export interface Drill {
  name: string;
  /** What it does, in a sentence. */
  story: string;
  /** It restarts the instance, which the drill can do only to its own, and only after the other drills. */
  restarts?: true;
  /** Causes the failure, and says what evidence it must leave. */
  cause(stage: Stage): Promise<Expectations>;
}

export interface Finding {
  result: 'passed' | 'failed' | 'skipped';
  detail: string;
}

export interface DrillReport {
  name: string;
  story: string;
  result: Finding['result'];
  evidence: Record<EvidenceKind, Finding>;
}
