import { type JsonSpan, scanJson } from './json-scanner';
import { maskForm, wordsOf } from './mask-form';
import { findMasked, replaceSpans, valuesWithin } from './mask-json';
import { startOfPaths } from './mask-path';

export interface MaskedBody {
  /** What may be shown in place of the body. */
  view: Buffer;
  /** What was taken out. It is worked out only as it is read, and can be read once. */
  values: Iterable<string>;
}

/** The view of a body in which the paths cannot be looked for. It is JSON, so that masking it again leaves it alone. */
export const HIDDEN_BODY = Buffer.from('"[masked: this body cannot be masked field by field, so it is hidden whole]"');

const FORM_TYPE = /^\s*application\/x-www-form-urlencoded\s*(;|$)/i;

/** Undefined where there is nothing to hide. JSON is recognised by its bytes, since senders often mislabel it. */
export function maskBody(body: Buffer, contentType: string | null, paths: readonly string[]): MaskedBody | undefined {
  if (paths.length === 0 || body.length === 0) return undefined;
  const root = scanJson(body);
  if (root) return maskJson(body, root, withEncodedData(paths));
  const form = FORM_TYPE.test(contentType ?? '') ? maskForm(body, startOfPaths(paths)) : undefined;
  if (!form) return hideWhole(body);
  return form.hits.length > 0 ? { view: form.view, values: chain(form.hits) } : undefined;
}

/** A CloudEvent may carry its `data` as `data_base64`, which no path can lead into. */
function withEncodedData(paths: readonly string[]): readonly string[] {
  return paths.some((path) => /^data(\.|$)/.test(path)) ? [...paths, 'data_base64'] : paths;
}

function maskJson(body: Buffer, root: JsonSpan, paths: readonly string[]): MaskedBody | undefined {
  const spans = findMasked(body, root, startOfPaths(paths));
  if (!spans) return hideWhole(body);
  return spans.length > 0 ? { view: replaceSpans(body, spans), values: valuesWithin(body, spans) } : undefined;
}

function hideWhole(body: Buffer): MaskedBody {
  return { view: HIDDEN_BODY, values: wordsOfBody(body) };
}

function* wordsOfBody(body: Buffer): Generator<string> {
  yield* wordsOf(body.toString('utf8'));
}

function* chain(groups: Iterable<string>[]): Generator<string> {
  for (const group of groups) yield* group;
}
