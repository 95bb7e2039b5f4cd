import type { Database } from '@waybill/ledger';

interface Subject {
  accountId: string;
  type?: string;
}

/** Reads today's masks for some events at once, and gives the function that tells each one's paths. */
export async function currentMasks(db: Database, subjects: Subject[]): Promise<(subject: Subject) => string[]> {
  const rows = await db.query<{ key: string; paths: string[] }>(
    `select 'account:' || id as key, masked_paths as paths from accounts where id = any($1::text[]) and masked_paths <> '{}'
     union all
     select 'type:' || name, masked_paths from event_types where name = any($2::text[]) and masked_paths <> '{}'`,
    [subjects.map(({ accountId }) => accountId), subjects.map(({ type }) => type)],
  );
  const paths = new Map(rows.map((row) => [row.key, row.paths]));
  return ({ accountId, type = '' }) => [
    ...(paths.get(`account:${accountId}`) ?? []),
    ...(paths.get(`type:${type}`) ?? []),
  ];
}
