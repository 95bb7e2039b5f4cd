import type { Drill } from '../drill';
import { duplicate, invalidSignature } from './at-receipt';
import { permanentFailure, slowDependency, transientFailure } from './at-the-consumer';
import { manualReplay, queueBacklog, workerRestart } from './in-operation';

export const DRILLS: readonly Drill[] = [
  duplicate,
  invalidSignature,
  slowDependency,
  transientFailure,
  permanentFailure,
  workerRestart,
  queueBacklog,
  manualReplay,
];
