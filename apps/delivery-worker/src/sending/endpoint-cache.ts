import { Injectable } from '@nestjs/common';
import type { EndpointSecrets, RetryPolicy } from '@waybill/domain';
import { prepareTarget } from '@waybill/egress';
import type { Target } from '@waybill/egress';
import { Database } from '@waybill/ledger';
import { Keyring } from '@waybill/service';

export interface Endpoint extends RetryPolicy {
  accountId: string;
  target: Target;
}

interface Row extends RetryPolicy {
  id: string;
  accountId: string;
  connectTimeoutMs: number;
  timeoutMs: number;
  sealedSecrets: Buffer;
  mayReachPrivate: boolean;
}

/** Endpoints ready to send to. Each turn reports a lane's revision, so a change applies to the very next attempt. */
@Injectable()
export class EndpointCache {
  private readonly entries = new Map<string, { revision: number; endpoint: Promise<Endpoint | undefined> }>();
  private nextLoad?: { ids: string[]; rows: Promise<Map<string, Row>> };

  constructor(
    private readonly db: Database,
    private readonly keyring: Keyring,
  ) {}

  /** Undefined where it has been deleted. */
  get(id: string, revision: number): Promise<Endpoint | undefined> {
    const known = this.entries.get(id);
    if (known?.revision === revision) return known.endpoint;

    const endpoint = this.load(id).then((row) => row && this.prepare(row));
    this.entries.set(id, { revision, endpoint });
    endpoint.catch(() => this.forget(id));
    return endpoint;
  }

  forget(id: string): void {
    this.entries.delete(id);
  }

  // All the misses of one turn share a query.
  private async load(id: string): Promise<Row | undefined> {
    if (!this.nextLoad) {
      const ids: string[] = [];
      this.nextLoad = { ids, rows: Promise.resolve().then(() => this.read(ids)) };
    }
    this.nextLoad.ids.push(id);
    return (await this.nextLoad.rows).get(id);
  }

  private async read(ids: string[]): Promise<Map<string, Row>> {
    this.nextLoad = undefined;
    const rows = await this.db.query<Row>(
      `select e.id, e.account_id as "accountId",
         e.connect_timeout_ms as "connectTimeoutMs", e.timeout_ms as "timeoutMs", e.retry_schedule as "retrySchedule",
         e.permanent_statuses as "permanentStatuses", e.sealed_secrets as "sealedSecrets",
         a.internal and not e.url_from_portal as "mayReachPrivate"
       from endpoints e join accounts a on a.id = e.account_id where e.id = any ($1)`,
      [ids],
    );
    return new Map(rows.map((row) => [row.id, row]));
  }

  private prepare(row: Row): Endpoint {
    const { accountId, retrySchedule, permanentStatuses, connectTimeoutMs, timeoutMs } = row;
    const secrets = this.keyring.openJson<EndpointSecrets>(row.sealedSecrets);
    const reach = row.mayReachPrivate ? 'private' : 'public';
    const target = prepareTarget({ ...secrets, reach, connectTimeoutMs, timeoutMs });
    return { accountId, retrySchedule, permanentStatuses, target };
  }
}
