import type { ReactNode } from 'react';
import { Link, useLocation } from 'wouter';

export function NavLink({ href, children }: { href: string; children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const isHere = path === href || path.startsWith(`${href}/`);
  return (
    <Link href={href} aria-current={isHere ? 'page' : undefined}>
      {children}
    </Link>
  );
}
