import { STAMP } from '../load/payloads';

/** SQL for a UUIDv7 that follows from a row's time and number, so that tables are filled apart and still refer to each other. */
export function idSql(kind: 'event' | 'message' | 'attempt', atMs: string, serial: string): string {
  const versionAndKind = 0x7000 + ['event', 'message', 'attempt'].indexOf(kind);
  return `encode(int8send((${atMs}) << 16 | ${versionAndKind}) || int8send((${serial}) | (-1::bigint << 63)), 'hex')::uuid`;
}

/** SQL for the stamped payload of event `n`. The payloads are the statement's first value. */
export const PAYLOAD_SQL = `convert_to('${STAMP.prefix}' || lpad(n::text, ${STAMP.digits}, '0') || '${STAMP.suffix}', 'utf8')
  || ($1::bytea[])[1 + n % cardinality($1::bytea[])]`;
