import { CircleAlert, CircleCheck, Info, LoaderCircle, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './pill';

interface NoticeProps {
  icon: LucideIcon;
  title: string;
  children?: ReactNode;
  action?: ReactNode;
}

/** Stands in for content that is not there, and says why. */
export function Notice({ icon: Icon, title, children, action }: NoticeProps): ReactNode {
  return (
    <div className="notice" role="status">
      <Icon />
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action}
    </div>
  );
}

export function Loading({ what }: { what: string }): ReactNode {
  return (
    <div className="loading small" role="status">
      <LoaderCircle className="spinner" />
      Loading {what}…
    </div>
  );
}

const ICONS: Record<Tone, LucideIcon> = {
  neutral: Info,
  info: Info,
  good: CircleCheck,
  warn: TriangleAlert,
  bad: CircleAlert,
};

export function Callout({ tone, title, children }: { tone: Tone; title?: string; children?: ReactNode }): ReactNode {
  const Icon = ICONS[tone];
  return (
    <div className="callout" data-tone={tone}>
      <Icon />
      <div>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}
