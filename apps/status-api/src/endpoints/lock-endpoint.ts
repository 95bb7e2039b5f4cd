import type { Endpoint } from '@waybill/ledger';
import type { Edit } from '../common';

/** Reads an endpoint afresh, and keeps others from changing it until the edit commits. */
export async function lockEndpoint({ tx, sql }: Edit, { id, accountId }: Endpoint): Promise<Endpoint> {
  await sql.query('select 1 as found from endpoints where id = $1 for no key update', [id]);
  return tx.endpoint.findUniqueOrThrow({ where: { id, accountId } });
}
