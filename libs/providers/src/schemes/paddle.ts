import { jsonBody, requiredField } from '../envelope/reading';
import type { Provider } from '../provider';
import { listedSignature } from '../verification/listed-signature';

export const paddle: Provider = {
  name: 'paddle',
  toleranceSeconds: 300,
  ...listedSignature({
    header: 'paddle-signature',
    separator: ';',
    timestampLabel: 'ts=',
    signatureLabel: 'h1=',
    joiner: ':',
  }),
  read(request) {
    const event = jsonBody(request);
    return { items: [{ id: requiredField(event, 'event_id'), type: requiredField(event, 'event_type') }] };
  },
};
