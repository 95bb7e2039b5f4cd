import { unixSeconds } from '@waybill/domain';
import type { Provider } from '../provider';
import { labelled, signatureHeader, timeOf } from './headers';
import { hmac, isOffered, proveSignature } from './secrets';

interface Layout {
  header: string;
  separator: string;
  timestampLabel: string;
  signatureLabel: string;
  /** What stands between the timestamp and the body in the signed bytes. */
  joiner: string;
}

/** One header that lists a timestamp and signatures, as Stripe's `t=1,v1=a,v1=b` does. */
export function listedSignature(layout: Layout): Pick<Provider, 'verify' | 'sign'> {
  const { header, separator, timestampLabel, signatureLabel, joiner } = layout;
  return {
    verify(request, source) {
      const list = signatureHeader(request, header);
      const [timestamp] = labelled(list, separator, timestampLabel);
      const offered = labelled(list, separator, signatureLabel);
      const fits = (secret: string) => isOffered(hmac(secret, [`${timestamp}${joiner}`, request.body], 'hex'), offered);
      return proveSignature(source, fits, timeOf(timestamp, header));
    },
    sign({ secret, body, nowMs }) {
      const timestamp = unixSeconds(nowMs);
      const signature = hmac(secret, [timestamp + joiner, body], 'hex');
      return { headers: { [header]: timestampLabel + timestamp + separator + signatureLabel + signature } };
    },
  };
}
