import type { AlertState } from '@waybill/domain';
import { type TimeRangeQuery, readCursor } from '../common';

const KEY = /^(\d{1,14}) ([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})$/;

/** Prisma's arguments for a page of alerts or incidents. An outage's id is agreed beforehand, so ids give no order. */
export function byOpening(query: TimeRangeQuery & { state?: AlertState }): {
  where: object;
  orderBy: object[];
  take: number;
} {
  const cursor = readCursor(query, KEY);
  const openedAt = new Date(Number(cursor?.[1]));
  return {
    where: {
      AND: { openedAt: { gte: query.since, lt: query.until } },
      ...(query.state && { resolvedAt: query.state === 'open' ? null : { not: null } }),
      ...(cursor && { openedAt: { lte: openedAt }, NOT: { openedAt, id: { gte: cursor[2] } } }),
    },
    orderBy: [{ openedAt: 'desc' }, { id: 'desc' }],
    take: query.limit + 1,
  };
}

export function openingKey({ openedAt, id }: { openedAt: Date; id: string }): string {
  return `${openedAt.getTime()} ${id}`;
}
