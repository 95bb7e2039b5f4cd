import { parse } from 'node:querystring';
import { JsonValue } from './json-value';

export const FORM_TYPE = 'application/x-www-form-urlencoded';

/** A content type without its parameters, in lower case. */
export function mediaType(contentType: string | null | undefined): string {
  return (contentType ?? '').split(';', 1).join('').trim().toLowerCase();
}

/** A payload that is read only if a filter, schema or envelope asks, and then once. */
export class LazyPayload {
  private read?: { json: JsonValue | undefined };

  constructor(
    private readonly body: Buffer,
    private readonly contentType: string | null | undefined,
  ) {}

  /** Undefined unless the body is JSON or a form. A form reads as an object of strings. */
  get json(): JsonValue | undefined {
    // JSON comes first whatever the label, since `curl -d` calls everything a form.
    this.read ??= { json: JsonValue.of(this.body) ?? this.readForm() };
    return this.read.json;
  }

  private readForm(): JsonValue | undefined {
    if (mediaType(this.contentType) !== FORM_TYPE) return undefined;
    const fields = parse(this.body.toString());
    // GitHub and Slack wrap their JSON in a form's only field.
    const only = Object.keys(fields).length === 1 ? fields.payload : undefined;
    const wrapped = typeof only === 'string' ? JsonValue.of(Buffer.from(only)) : undefined;
    return wrapped ?? JsonValue.of(Buffer.from(JSON.stringify(fields)));
  }
}
