import type { ReactNode } from 'react';
import { formatRelative, formatTime } from '../text/format';

/** In the reader's time zone. Pointing at it gives the exact time in UTC. */
export function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={at}>
      {formatTime(at)}
    </time>
  );
}

export function RelativeTime({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatTime(at)}>
      {formatRelative(at)}
    </time>
  );
}
