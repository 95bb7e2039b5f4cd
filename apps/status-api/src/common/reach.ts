import type { Reach } from '@waybill/egress';
import type { Actor } from '@waybill/service';

/** Where a URL that this caller saves may point. A portal token never has an internal account's right. */
export function reachOf(caller: Actor, account: { internal?: boolean }): Reach {
  return account.internal && caller.role !== 'portal' ? 'private' : 'public';
}
