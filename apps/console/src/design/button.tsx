import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'danger' | 'ghost';
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({
  look = 'plain',
  icon: Icon,
  busy,
  className = '',
  children,
  ...rest
}: ButtonProps): ReactNode {
  return (
    <button type="button" className={`button ${look} ${className}`} aria-busy={busy} {...rest}>
      {busy ? <LoaderCircle className="spinner" /> : Icon && <Icon />}
      {children}
    </button>
  );
}
