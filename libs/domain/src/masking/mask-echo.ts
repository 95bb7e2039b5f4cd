import { MASK } from './mask-json';
import { asBytes, type Reading, readingsOf } from './response-readings';

/** How much of a response an attempt keeps. One of this length has probably been cut. */
const KEPT_BYTES = 2048;
/** Shorter values count only where they stand alone, or a masked `1` would take a digit out of every number. */
const SHORT_BYTES = 4;
/** This much of a value's beginning is masked anywhere, since consumers shorten what they quote. */
const TELLING_BYTES = 12;
/** Looking for more would hold up the worker, so the response is hidden whole. */
const MAX_VALUES = 20_000;

/** Gives the function that masks these values in a response: as they are, JSON-, URL- or HTML-escaped, or cut short. */
export function echoMasker(values: Iterable<string>): (response: Buffer) => Buffer {
  const distinct = new Set<string>();
  for (const value of values) {
    if (value !== '' && value !== MASK) distinct.add(value.slice(0, KEPT_BYTES + 1));
    if (distinct.size > MAX_VALUES) return (response) => (response.length > 0 ? Buffer.from(MASK) : response);
  }
  const sought = [...distinct].map(asBytes);
  return (response) => {
    const search = { hidden: new Uint8Array(response.length), wasCut: response.length >= KEPT_BYTES };
    for (const reading of readingsOf(response)) for (const value of sought) markEchoes(reading, value, search);
    return withoutHidden(response, search.hidden);
  };
}

function markEchoes(
  { text, origins }: Reading,
  value: string,
  { hidden, wasCut }: { hidden: Uint8Array; wasCut: boolean },
): void {
  const opening = value.slice(0, SHORT_BYTES);
  for (let start = text.indexOf(opening); start !== -1;) {
    let end = start + opening.length;
    while (end < text.length && text[end] === value[end - start]) end++;
    const isEcho =
      value.length < SHORT_BYTES
        ? !/[A-Za-z0-9]/.test(text.charAt(start - 1) + text.charAt(end))
        : end - start >= Math.min(value.length, TELLING_BYTES) || end === text.length;
    if (isEcho) hidden.fill(1, origins[start], origins[end]);
    // Occurrences may overlap. Looking again only near this one's end keeps the search linear.
    start = text.indexOf(opening, Math.max(start + 1, end - TELLING_BYTES));
  }
  if (!wasCut) return;
  for (let length = 1; length < opening.length; length++) {
    if (text.endsWith(opening.slice(0, length))) hidden.fill(1, origins[text.length - length]);
  }
}

function withoutHidden(response: Buffer, hidden: Uint8Array): Buffer {
  if (!hidden.includes(1)) return response;
  const pieces: Buffer[] = [];
  for (let at = 0; at < response.length;) {
    const change = hidden.indexOf(hidden[at] ? 0 : 1, at);
    const end = change === -1 ? response.length : change;
    pieces.push(hidden[at] ? Buffer.from(MASK) : response.subarray(at, end));
    at = end;
  }
  return Buffer.concat(pieces).subarray(0, KEPT_BYTES);
}
