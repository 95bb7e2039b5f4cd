import { requiredHeader } from '../envelope/reading';
import type { Provider } from '../provider';
import { hubSignatureHeader, verifyHubSignature } from '../verification/hub-signature';

export const github: Provider = {
  name: 'github',
  passedHeaders: /^x-github-(event|delivery|hook-id|hook-installation-target-(id|type)|enterprise-(host|version))$/,
  verify: verifyHubSignature,
  read: (request) => ({
    items: [{ id: requiredHeader(request, 'x-github-delivery'), type: requiredHeader(request, 'x-github-event') }],
  }),
  sign: (draft) => ({
    headers: { 'x-github-delivery': draft.id, 'x-github-event': draft.type, ...hubSignatureHeader(draft) },
  }),
};
