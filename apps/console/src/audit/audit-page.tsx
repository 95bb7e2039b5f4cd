import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../data/api';
import { ListTable } from '../data/list-table';
import { useList } from '../data/queries';
import { Page } from '../design/page';
import { Time } from '../design/time';
import { AccountFilter, FilterBar, TextFilter, useFilters } from '../filters/filter-bar';
import { TimeFilter, timeRange } from '../filters/time-filter';

const FILTERS = ['account', 'actor', 'action', 'target', 'since', 'until'] as const;

export function AuditPage(): ReactNode {
  const [filters, isFiltered] = useFilters(FILTERS);
  const list = useList(['audit', filters], (cursor) =>
    api.GET('/v1/audit', { params: { query: { ...filters, ...timeRange(filters), cursor } } }),
  );
  const seen = (field: 'actor' | 'action') =>
    [...new Set(list.data?.map((entry) => entry[field]))].map((value): [string] => [value]);
  return (
    <Page title="Audit log" about="Who changed, replayed or revealed what, and why.">
      <FilterBar names={FILTERS}>
        <TimeFilter />
        <AccountFilter />
        <TextFilter name="actor" label="Who" suggestions={seen('actor')} />
        <TextFilter name="action" label="Action" suggestions={seen('action')} />
        <TextFilter name="target" label="Target" />
      </FilterBar>
      <ListTable
        name="entries"
        list={list}
        isFiltered={isFiltered}
        whenEmpty="Every change, replay and reveal is recorded here."
        keyOf={({ id }) => id}
        columns={[
          {
            label: 'Time',
            kind: 'short',
            cell: ({ at }) => (
              <span className="quiet">
                <Time at={at} />
              </span>
            ),
          },
          { label: 'Action', kind: 'title', cell: ({ action }) => <strong>{action}</strong> },
          { label: 'Who', kind: 'text', cell: ({ actor }) => actor },
          {
            label: 'Target',
            kind: 'text',
            cell: ({ target }) => (
              <code title={target}>
                {/^(msg|evt)_\w+$/.test(target) ? <Link href={`/trace/${target}`}>{target}</Link> : target}
              </code>
            ),
          },
          { label: 'Reason', kind: 'prose', cell: ({ reason }) => reason },
        ]}
      />
    </Page>
  );
}
