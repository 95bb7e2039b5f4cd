import { memo, type NamedExoticComponent } from 'react';
import { Code, JsonCode } from '../design/code';
import { formatBytes } from '../text/format';
import { hexDump } from '../text/hex-dump';
import type { PayloadPart } from './read-payload';

const DUMPED_BYTES = 512;

/** Memoised, since the panel around it is drawn again at every poll. */
export const PayloadText: NamedExoticComponent<{ part: PayloadPart; raw: boolean }> = memo(function PayloadText({
  part,
  raw,
}) {
  const { kind, totalBytes } = part;
  const bytes = kind === 'binary' ? part.bytes.subarray(0, DUMPED_BYTES) : part.bytes;
  const isCut = bytes.length < totalBytes;
  const text = kind === 'binary' ? hexDump(bytes) : new TextDecoder().decode(bytes, { stream: isCut });

  return (
    <>
      {kind === 'json' && !raw && (isCut || isJson(text)) ? (
        <JsonCode label="Payload" text={text} />
      ) : (
        <Code label="Payload">{text || <span className="quiet">No body</span>}</Code>
      )}
      {isCut && (
        <p className="quiet small">
          These are the first {formatBytes(bytes.length)} of {formatBytes(totalBytes)}. Download it for the rest.
        </p>
      )}
    </>
  );
});

// Only to decide on the layout, which would drop the spaces from text that merely calls itself JSON.
function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
