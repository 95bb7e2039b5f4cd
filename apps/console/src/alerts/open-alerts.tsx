import type { ReactNode } from 'react';
import { api } from '../data/api';
import { useResource } from '../data/queries';
import { Section } from '../design/page';
import { Table } from '../design/table';
import { ALERT_TABLE } from './alert-table';

/** The newest open alerts. Nothing while there are none. */
export function OpenAlerts({ source }: { source?: string }): ReactNode {
  const query = { state: 'open', source, limit: 5 } as const;
  const alerts = useResource(['alerts', query], () => api.GET('/v1/alerts', { params: { query } }), { everyMs: 5000 })
    .data?.data;
  if (!alerts?.length) return null;
  return (
    <Section title="Open alerts">
      <Table {...ALERT_TABLE} rows={alerts} />
    </Section>
  );
}
