import { HEADER_NAME, headerOption, oneOf, TEXT, textOption } from '../options';
import type { Contents, Draft, InboundRequest, OptionRule, Options } from '../provider';
import { headerText } from '../verification/headers';
import { cloudEventHeaders, readCloudEvents } from './cloudevents';
import { digest, fieldsOf, requiredField, requiredHeader } from './reading';

export const ENVELOPE = oneOf('cloudevents');

/** Where a provider that Waybill does not know puts its event's id and type. */
export const ENVELOPE_OPTIONS: Record<string, OptionRule> = {
  envelope: ENVELOPE,
  idHeader: HEADER_NAME,
  idField: TEXT,
  typeHeader: HEADER_NAME,
  typeField: TEXT,
};

export function readConfigured(request: InboundRequest, { options }: { options: Options }): Contents {
  if (options.envelope) return { items: readCloudEvents(request) };
  const typeHeader = headerOption(options, 'typeHeader');
  const type = typeHeader
    ? headerText(request, typeHeader)
    : fieldsOf(request)?.textAt(textOption(options, 'typeField') ?? 'type');
  return { items: [{ id: idOf(request, options), type }] };
}

export function configuredHeaders(draft: Draft): Record<string, string> {
  if (draft.options.envelope) return cloudEventHeaders(draft);
  const typeHeader = headerOption(draft.options, 'typeHeader');
  return {
    [headerOption(draft.options, 'idHeader') ?? 'idempotency-key']: draft.id,
    ...(typeHeader && { [typeHeader]: draft.type }),
  };
}

// A field named `id` is not assumed: it often names the object, and all but its first event would be dropped.
function idOf(request: InboundRequest, options: Options): string {
  const idHeader = headerOption(options, 'idHeader');
  if (idHeader) return requiredHeader(request, idHeader);
  const idField = textOption(options, 'idField');
  if (idField) return requiredField(fieldsOf(request), idField);
  return headerText(request, 'idempotency-key') ?? digest(request.body);
}
