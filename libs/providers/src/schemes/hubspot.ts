import type { JsonValue } from '@waybill/domain';
import { batchOf, digest, jsonBody } from '../envelope/reading';
import type { InboundRequest, Provider } from '../provider';
import { signatureHeader, timeOf } from '../verification/headers';
import { hmac, isOffered, proveSignature } from '../verification/secrets';

const SIGNATURE = 'x-hubspot-signature-v3';
const TIMESTAMP = 'x-hubspot-request-timestamp';

/** The only escapes that HubSpot decodes before it signs a URL. */
const DECODED = /%(3A|2F|3F|40|21|24|27|28|29|2A|2C|3B)/g;

// HubSpot documents that eventId alone is not unique, and attemptNumber changes the body on each retry.
const IDENTITY = ['portalId', 'subscriptionId', 'eventId', 'objectId', 'fromObjectId', 'toObjectId', 'occurredAt'];

export const hubspot: Provider = {
  name: 'hubspot',
  toleranceSeconds: 300,
  signsUrl: true,

  verify(request, source) {
    const offered = [signatureHeader(request, SIGNATURE)];
    const timestamp = signatureHeader(request, TIMESTAMP);
    const fits = (secret: string) => isOffered(signature(secret, request, timestamp), offered);
    return proveSignature(source, fits, timeOf(timestamp, TIMESTAMP, 1));
  },

  read(request) {
    const json = jsonBody(request);
    return {
      items: batchOf(json).map((event) => ({
        id: idOf(event),
        type: event.textAt('subscriptionType') ?? event.textAt('eventType'),
        body: event === json ? request.body : event.bytes,
      })),
    };
  },

  sign({ secret, url, body, nowMs }) {
    const timestamp = String(nowMs);
    return {
      headers: { [TIMESTAMP]: timestamp, [SIGNATURE]: signature(secret, { method: 'POST', url, body }, timestamp) },
    };
  },
};

function signature(secret: string, { method, url, body }: Omit<InboundRequest, 'headers'>, timestamp: string): string {
  return hmac(secret, [method, url.replace(DECODED, decodeURIComponent), body, timestamp], 'base64');
}

/** A workflow's call has no eventId, and the fields that it does have are the same for every call. */
function idOf(event: JsonValue): string {
  if (event.textAt('eventId') === undefined) return event.textAt('callbackId') ?? digest(event.bytes);
  return IDENTITY.flatMap((field) => event.textAt(field) ?? []).join(':');
}
