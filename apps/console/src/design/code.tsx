import type { ReactNode } from 'react';
import { layOutJson } from '../text/json-layout';

export function Code({ label, children }: { label: string; children: ReactNode }): ReactNode {
  return (
    // Focusable, so that a keyboard can scroll it.
    <pre className="code" role="group" aria-label={label} tabIndex={0}>
      {children}
    </pre>
  );
}

export function JsonCode({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <Code label={label}>
      {layOutJson(text).map(({ kind, text }, index) =>
        kind === 'plain' ? (
          text
        ) : (
          <span key={index} className={kind}>
            {text}
          </span>
        ),
      )}
    </Code>
  );
}
