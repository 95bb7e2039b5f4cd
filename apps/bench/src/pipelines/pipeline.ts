import type { Watched } from '../rig/usage';
import type { Run } from '../running/scenario';

/** Accounts are `a0`, `a1`…, and each has `fanOut` endpoints, numbered on from those of the account before. */
export interface Layout {
  accounts: number;
  fanOut: number;
  consumersUrl: string;
  /** Requests to have in flight: for each endpoint in Waybill, in all for a peer. Otherwise each has its default. */
  atOnce?: number;
}

export interface Pipeline {
  /** Where `POST /v1/publish/{account}/{type}` goes. */
  intake: { port: number; key: string };
  /** Its Node processes. */
  services: Watched[];
  /** The servers that it uses. */
  stores: Watched[];
  storedBytes?: () => Promise<number>;
  recordedAttempts?: () => Promise<number>;
}

export type StartPipeline<Started extends Pipeline = Pipeline> = (run: Run, layout: Layout) => Promise<Started>;
