import { Injectable } from '@nestjs/common';
import { Database } from '@waybill/ledger';
import type { Actor } from '@waybill/service';
import { AccountScope, seesEveryAccount } from '../common';

/** A caller's scope as a plain list, since a sum over all accounts cannot leave some out. */
@Injectable()
export class VisibleAccounts {
  constructor(
    private readonly db: Database,
    private readonly scope: AccountScope,
  ) {}

  /** Null when the caller sees every account and names none. */
  async to(caller: Actor, named?: string): Promise<string[] | null> {
    if (named === undefined && seesEveryAccount(caller)) return null;
    const id = await this.scope.filter(caller, named);
    if (id.in) return id.in;
    const accounts = await this.db.reads.prisma.account.findMany({ where: { id }, select: { id: true } });
    return accounts.map((account) => account.id);
  }
}
