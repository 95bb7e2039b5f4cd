import { unescape } from 'node:querystring';
import { scanJson } from './json-scanner';
import { findMasked, MASK, replaceSpans, valuesWithin } from './mask-json';
import { hasArrived, type Remainders, underFieldName } from './mask-path';

export interface MaskedForm {
  view: Buffer;
  /** Empty where no path reached anything. */
  hits: Iterable<string>[];
}

const MAX_FIELDS = 10_000;
// Any bytes parse as a form, and curl labels everything as one. This keeps out broken JSON, XML and prose.
const FIELD = /^([^\s"'<>{}=]+)=([^\r\n]*)(\r?\n)?$/;

/** Undefined where the body is not a form. Fields that no path reaches keep their bytes. */
export function maskForm(body: Buffer, paths: Remainders): MaskedForm | undefined {
  const fields = body
    .toString('utf8')
    .replace(/^\uFEFF/, '')
    .split('&', MAX_FIELDS + 1);
  if (fields.length > MAX_FIELDS) return undefined;
  const hits: Iterable<string>[] = [];
  for (const [index, field] of fields.entries()) {
    if (field === '') continue;
    const [, name, value = '', lineEnd = ''] = FIELD.exec(field) ?? [];
    if (name === undefined) return undefined;
    const masked = maskField(decode(name), value, paths);
    if (!masked) continue;
    fields[index] = `${name}=${encodeURIComponent(masked.text)}${lineEnd}`;
    hits.push(masked.values);
  }
  return { view: hits.length > 0 ? Buffer.from(fields.join('&')) : body, hits };
}

function maskField(
  name: string,
  encoded: string,
  paths: Remainders,
): { text: string; values: Iterable<string> } | undefined {
  // GitHub and Slack put their whole JSON document in `payload`, so paths start afresh there.
  const remainders = [...underFieldName(paths, name), ...(name === 'payload' ? paths : [])];
  if (remainders.length === 0) return undefined;
  const text = decode(encoded);
  const bytes = Buffer.from(text);
  const root = scanJson(bytes);
  if (hasArrived(remainders)) return { text: MASK, values: root ? [text, ...valuesWithin(bytes, [root])] : [text] };
  if (!root) return /^\s*[[{]/.test(text) ? { text: MASK, values: wordsOf(text) } : undefined;
  const spans = findMasked(bytes, root, remainders);
  if (!spans) return { text: MASK, values: wordsOf(text) };
  if (spans.length === 0) return undefined;
  return { text: replaceSpans(bytes, spans).toString('utf8'), values: valuesWithin(bytes, spans) };
}

function decode(encoded: string): string {
  return unescape(encoded.replaceAll('+', ' '));
}

/** Text without a structure has no values to tell apart, so each of its words counts as one. */
export function* wordsOf(text: string): Generator<string> {
  for (const [word] of text.matchAll(/[\p{L}\p{N}]{1,256}/gu)) yield word;
}
