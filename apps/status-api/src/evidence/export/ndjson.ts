import { addAbortSignal, Readable } from 'node:stream';
import type { Page } from '../../common';

const PAGE_ROWS = 500;

export type PageSource = (paging: { limit: number; cursor?: string }) => Promise<Page<unknown>>;

/**
 * Every row of a list, one to a line. A page is read only when the client has taken the one before, and no connection
 * is held in between. The first is read at once, so that a refusal can still be a problem document.
 */
export async function ndjsonOf(source: PageSource, shutdown: AbortSignal): Promise<Readable> {
  const first = await source({ limit: PAGE_ROWS });
  // Ending quietly at shutdown would pass a part off as the whole, so the stream is broken instead.
  return addAbortSignal(shutdown, Readable.from(lines(first, source), { objectMode: false }));
}

async function* lines(first: Page<unknown>, source: PageSource): AsyncGenerator<string> {
  for (let page = first; ; page = await source({ limit: PAGE_ROWS, cursor: page.nextCursor })) {
    yield page.data.map((row) => `${JSON.stringify(row)}\n`).join('');
    if (page.nextCursor === null) return;
  }
}
