import { formatId, type Uuid } from '@waybill/domain';
import type { Queryable } from '@waybill/ledger';
import { type AccountFilter, idRange } from '../../common';
import { dateOfUuid } from '../log-search';
import {
  type DeadLetterGroupDto,
  type DeadLetterQuery,
  type DeadLetterSummaryDto,
  STOPPED_STATES,
} from './dead-letter.dto';

type Row = Omit<DeadLetterGroupDto, 'oldestAt' | 'newestAt' | 'exampleMessageId'> & {
  oldestId: Uuid;
  newestId: Uuid;
  total: number;
  truncated: boolean;
};

/** Counts the newest `perState` messages of each state, so that the cost is bounded however many there are. */
export async function countDeadLetters(
  db: Queryable,
  { accounts, ...query }: DeadLetterQuery & { accounts: AccountFilter },
  limits: { perState: number; groups: number } = { perState: 50_000, groups: 200 },
): Promise<DeadLetterSummaryDto> {
  const { gte, lt } = idRange(query);
  const rows = await db.query<Row>(
    `select account_id as account, endpoint_id as "endpointId", s.state, terminal_reason as "terminalReason",
       last_error_class as "errorClass", last_status_code as "statusCode", count(*)::integer as count,
       min(id::text collate "C") as "oldestId", max(id::text collate "C") as "newestId",
       (sum(count(*)) over ())::integer as total,
       sum(count(*)) over (partition by s.state) >= $7 or count(*) over () > $8 as truncated
     from unnest($1::text[]) as s (state), lateral (
       select id, account_id, endpoint_id, terminal_reason, last_error_class, last_status_code from messages
       where unusual_state = s.state and ($2::uuid is null or id >= $2) and ($3::uuid is null or id < $3)
         and ($4::text is null or endpoint_id = $4)
         and ($5::text[] is null or account_id = any($5)) and account_id <> all($6::text[])
       order by id desc limit $7::integer) m
     group by 1, 2, 3, 4, 5, 6
     order by count desc, "newestId" desc limit $8::integer`,
    [
      [...new Set(query.state ?? STOPPED_STATES)],
      gte,
      lt,
      query.endpoint,
      accounts.in,
      accounts.notIn ?? [],
      limits.perState,
      limits.groups,
    ],
  );
  return { groups: rows.map(toGroup), total: rows[0]?.total ?? 0, truncated: rows.some(({ truncated }) => truncated) };
}

function toGroup({
  account,
  endpointId,
  state,
  terminalReason,
  errorClass,
  statusCode,
  count,
  oldestId,
  newestId,
}: Row): DeadLetterGroupDto {
  const span = {
    oldestAt: dateOfUuid(oldestId),
    newestAt: dateOfUuid(newestId),
    exampleMessageId: formatId('msg', newestId),
  };
  return { account, endpointId, state, terminalReason, errorClass, statusCode, count, ...span };
}
