import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

export type Tone = 'neutral' | 'good' | 'warn' | 'bad' | 'info';

export interface PillProps {
  label: string;
  tone: Tone;
  icon?: LucideIcon;
}

export function Pill({ label, tone, icon: Icon }: PillProps): ReactNode {
  return (
    <span className="pill" data-tone={tone}>
      {Icon && <Icon />}
      {label}
    </span>
  );
}

export function Tags({ values, none }: { values: string[]; none: string }): ReactNode {
  if (values.length === 0) return <span className="quiet">{none}</span>;
  return (
    <span className="row">
      {values.map((value, index) => (
        <code className="tag" key={index}>
          {value}
        </code>
      ))}
    </span>
  );
}
