import type { Servers } from '../rig/servers';

/** What one run measured. Each name is a row of the report, and ends with its unit. */
export type Figures = Record<string, number>;

export const PIPELINE_NAMES = ['waybill', 'textbook', 'bullmq', 'relay', 'bare-handler'] as const;
export type PipelineName = (typeof PIPELINE_NAMES)[number];

export interface Run {
  servers: Servers;
  /** For logs; removed after the run. */
  folder: string;
  seconds: number;
  warmUpSeconds: number;
  /** Events a second, where the command line overrides a trial's own fixed rate. */
  rate?: number;
  /** The start of each CPU profile's path, when profiles are wanted. */
  profilePrefix?: string;
  /** Scales a full size down for a quick run. */
  size: (full: number) => number;
  progress: (text: string) => void;
  /** Adds a row to the run's timeline. */
  record: (row: Figures) => void;
}

/** One pipeline under one load. Scenarios that name the same trial share its runs. */
export interface Trial {
  name: string;
  pipeline: PipelineName;
  seconds: number;
  rounds: number;
  measure: (run: Run) => Promise<Figures>;
}

/** A figure's median over the rounds, or NaN where the trial did not run. */
export type MedianOf = (trial: Trial, figure: string) => number;

export interface Target {
  name: string;
  value: (median: MedianOf) => number;
  bound: 'at least' | 'at most' | 'above' | 'under';
  limit: number;
}

export interface Scenario {
  name: string;
  summary: string;
  trials: Trial[];
  /** The figure that the chart shows. */
  headline: string;
  targets: Target[];
}

/** A trial's figure over the highest of the others'. */
export function ratio(figure: string, trial: Trial, ...others: Trial[]): Target['value'] {
  return (median) => median(trial, figure) / Math.max(...others.map((other) => median(other, figure)));
}

export function highest(figure: string, ...trials: Trial[]): Target['value'] {
  return (median) => Math.max(...trials.map((trial) => median(trial, figure)));
}
