/** A response with some of its escapes resolved. */
export interface Reading {
  /** One character for each byte. */
  text: string;
  /** Where in the response each character came from, and lastly where the response ends. */
  origins: number[];
}

interface Encoding {
  /** Also matches an escape that the end of the response cut short, for which `decode` gives nothing. */
  escape: RegExp;
  decode(escape: RegExpExecArray): string;
}

const JSON_ESCAPES: Encoding = {
  escape:
    /(?:\\ud[89ab][\da-f]{2})?(?:\\(?:u[\da-f]{0,3})?)?$|(\\ud[89ab][\da-f]{2}\\ud[c-f][\da-f]{2}|\\u[\da-f]{4}|\\["\\/bfnrt])/gi,
  decode: ([, whole]) => (whole ? asBytes(JSON.parse(`"${whole.toLowerCase()}"`) as string) : ''),
};

const PERCENT_ESCAPES: Encoding = {
  escape: /%([\da-f]{2})|%[\da-f]?$/gi,
  decode: ([, hex]) => (hex ? String.fromCharCode(Number.parseInt(hex, 16)) : ''),
};

const FORM_ESCAPES: Encoding = {
  escape: new RegExp(`${PERCENT_ESCAPES.escape.source}|\\+`, 'gi'),
  decode: (escape) => (escape[0] === '+' ? ' ' : PERCENT_ESCAPES.decode(escape)),
};

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const HTML_ESCAPES: Encoding = {
  escape: /&(?:(amp|lt|gt|quot|apos)|#(\d{1,6}|x[\da-f]{1,5}));|&#?\w{0,6}$/gi,
  decode: ([, name = '', code]) =>
    code ? asBytes(String.fromCodePoint(Number(`0${code}`))) : (ENTITIES[name.toLowerCase()] ?? ''),
};

const ENCODINGS = [JSON_ESCAPES, PERCENT_ESCAPES, FORM_ESCAPES, HTML_ESCAPES];
// Two, for a body that is quoted inside a JSON error, or JSON inside a form.
const LAYERS = 2;

/**
 * The distinct ways to read a response. Decoding it finds a value however its encoder chose to write each character,
 * which encoding the value never could.
 */
export function readingsOf(response: Buffer): Reading[] {
  const raw = response.toString('latin1');
  const readings = new Map<string, Reading>();
  readings.set(raw, { text: raw, origins: Array.from({ length: raw.length + 1 }, (_, index) => index) });
  for (let layer = 0; layer < LAYERS; layer++) {
    for (const reading of [...readings.values()]) {
      for (const encoding of ENCODINGS) {
        const decoded = resolve(reading, encoding);
        if (!readings.has(decoded.text)) readings.set(decoded.text, decoded);
      }
    }
  }
  return [...readings.values()];
}

/** Text as its UTF-8 bytes, one character for each. */
export function asBytes(text: string): string {
  return Buffer.from(text).toString('latin1');
}

function resolve(reading: Reading, encoding: Encoding): Reading {
  let text = '';
  let read = 0;
  const origins: number[] = [];
  for (const escape of reading.text.matchAll(encoding.escape)) {
    if (escape[0] === '') continue;
    const decoded = encoding.decode(escape);
    text += reading.text.slice(read, escape.index) + decoded;
    origins.push(
      ...reading.origins.slice(read, escape.index),
      ...Array.from(decoded, () => reading.origins[escape.index] ?? 0),
    );
    read = escape.index + escape[0].length;
  }
  if (read === 0) return reading;
  return { text: text + reading.text.slice(read), origins: origins.concat(reading.origins.slice(read)) };
}
