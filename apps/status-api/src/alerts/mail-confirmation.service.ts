import { Injectable } from '@nestjs/common';
import { Problem } from '@waybill/domain';
import { Database } from '@waybill/ledger';
import { hashSecret } from '@waybill/service';
import { Audit } from '../common';

@Injectable()
export class MailConfirmationService {
  constructor(
    private readonly db: Database,
    private readonly audit: Audit,
  ) {}

  /** A link works once, and only while the account still has the address that it was mailed to. */
  confirm(token: string): Promise<void> {
    return this.db.transaction(async (tx) => {
      const [account] = await tx.query<{ id: string }>(
        `with used as (delete from mail_confirmations where token_hash = $1 returning account_id, email)
         update accounts set owner_email_confirmed = true from used
         where id = used.account_id and owner_email = used.email returning id`,
        [hashSecret(token)],
      );
      if (!account) {
        throw new Problem(404, 'not_found', 'This link has been used, or the address has changed since it was sent.');
      }
      const change = { action: 'account.confirm_email', target: account.id, accountId: account.id };
      await this.audit.record(tx, { name: 'owner' }, change);
    });
  }
}
