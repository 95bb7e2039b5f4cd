import { ChevronLeft } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import { Link } from 'wouter';

interface PageProps {
  title: string;
  badge?: ReactNode;
  about?: ReactNode;
  back?: { href: string; label: string };
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, badge, about, back, actions, children }: PageProps): ReactNode {
  useEffect(() => {
    document.title = title;
  }, [title]);

  return (
    <div className="page">
      <div className="page-head">
        <div className="stack tight">
          {back && (
            <Link className="back" href={back.href}>
              <ChevronLeft />
              {back.label}
            </Link>
          )}
          <div className="row">
            <h1>{title}</h1>
            {badge}
          </div>
          {about && <p className="quiet">{about}</p>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

export function Section({
  title,
  aside,
  children,
}: {
  title: string;
  aside?: ReactNode;
  children: ReactNode;
}): ReactNode {
  return (
    <section className="stack">
      <div className="row spread">
        <h2>{title}</h2>
        {aside && <div className="row small">{aside}</div>}
      </div>
      {children}
    </section>
  );
}
