import { randomBytes } from 'node:crypto';
import type { Account, Database, Endpoint, Prisma, Source } from '@waybill/ledger';

// Enough for the ledger, which never opens them. A running service needs `sealedSecrets: keyring.sealJson(…)`.
const NO_SECRETS = new Uint8Array();

/** Inserts configuration directly, with defaults for whatever is left out. */
export const seed = {
  account(db: Database, fields: Partial<Prisma.AccountCreateManyInput> = {}): Promise<Account> {
    return db.prisma.account.create({ data: { id: uniqueId('account'), name: 'Acme', internal: true, ...fields } });
  },

  async endpoint(db: Database, fields: Partial<Prisma.EndpointCreateManyInput> = {}): Promise<Endpoint> {
    const accountId = fields.accountId ?? (await seed.account(db)).id;
    return db.prisma.endpoint.create({
      data: { id: uniqueId('endpoint'), host: '127.0.0.1', sealedSecrets: NO_SECRETS, ...fields, accountId },
    });
  },

  async source(db: Database, fields: Partial<Prisma.SourceCreateManyInput> = {}): Promise<Source> {
    const accountId = fields.accountId ?? (await seed.account(db)).id;
    return db.prisma.source.create({
      data: { id: uniqueId('source'), provider: 'github', sealedSecrets: NO_SECRETS, ...fields, accountId },
    });
  },
};

export function uniqueId(kind: string): string {
  return `${kind}-${randomBytes(6).toString('hex')}`;
}
