import { Sprout } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../data/api';
import { useResource } from '../data/queries';
import { Notice } from '../design/notice';
import { useRights } from '../session/session';

export function FirstSteps(): ReactNode {
  const { provision } = useRights();
  const { data } = useResource(['any-endpoint'], () => api.GET('/v1/endpoints', { params: { query: { limit: 1 } } }));
  if (data?.data.length !== 0) return null;
  return (
    <Notice
      icon={Sprout}
      title="There is nowhere to deliver to yet"
      action={
        provision && (
          <Link className="button primary" href="/accounts">
            Start with an account
          </Link>
        )
      }
    >
      An account is one consumer of events. Give it an endpoint, send a test, and this page fills.
    </Notice>
  );
}
