import { jsonAt, jsonItems, jsonMembers, jsonText, scanJson, type JsonKind, type JsonSpan } from '../masking';

/** A value inside a JSON document, read where it lies: its digits and its bytes stay as they were written. */
export class JsonValue {
  private decoded?: string;
  private children?: Map<string, JsonValue | undefined>;

  private constructor(
    readonly document: Buffer,
    readonly span: JsonSpan,
  ) {}

  /** Undefined where the bytes are not JSON. */
  static of(document: Buffer): JsonValue | undefined {
    const span = scanJson(document);
    return span && new JsonValue(document, span);
  }

  get kind(): JsonKind {
    return this.span.kind;
  }

  get bytes(): Buffer {
    return this.document.subarray(this.span.start, this.span.end);
  }

  /** A string's content, and any other value as written. */
  get text(): string {
    return (this.decoded ??= jsonText(this.document, this.span));
  }

  /** An object's member or an array's item. Remembered, since many filters ask for the same one. */
  get(key: string): JsonValue | undefined {
    this.children ??= new Map();
    if (!this.children.has(key)) {
      const span = jsonAt(this.document, this.span, [key]);
      this.children.set(key, span && new JsonValue(this.document, span));
    }
    return this.children.get(key);
  }

  /** The string or number at a dotted path. An empty string counts as absent. */
  textAt(path: string): string | undefined {
    const value = path.split('.').reduce<JsonValue | undefined>((parent, key) => parent?.get(key), this);
    return value?.kind === 'string' || value?.kind === 'number' ? value.text || undefined : undefined;
  }

  *items(): Generator<JsonValue> {
    if (this.kind !== 'array') return;
    for (const span of jsonItems(this.document, this.span)) yield new JsonValue(this.document, span);
  }

  *keys(): Generator<string> {
    if (this.kind !== 'object') return;
    for (const { key } of jsonMembers(this.document, this.span)) yield key;
  }
}
