import type { ReactNode } from 'react';
import { api } from '../data/api';
import { ListTable } from '../data/list-table';
import { useList } from '../data/queries';
import { Page } from '../design/page';
import { AccountFilter, EndpointFilter, FilterBar, SelectFilter, useFilters } from '../filters/filter-bar';
import { ALERT_TABLE } from './alert-table';

const FILTERS = ['state', 'account', 'endpoint'] as const;

export function AlertsPage(): ReactNode {
  const [filters, isFiltered] = useFilters(FILTERS);
  const state = filters.state as 'open' | 'resolved' | undefined;
  const list = useList(
    ['alerts', filters],
    (cursor) => api.GET('/v1/alerts', { params: { query: { ...filters, state, cursor } } }),
    { everyMs: 5000 },
  );
  return (
    <Page title="Alerts" about="They open and resolve by themselves. Each leads to its evidence.">
      <FilterBar names={FILTERS}>
        <SelectFilter name="state" label="Status" any="Any status" options={{ open: 'Open', resolved: 'Resolved' }} />
        <AccountFilter />
        <EndpointFilter />
      </FilterBar>
      <ListTable
        {...ALERT_TABLE}
        list={list}
        isFiltered={isFiltered}
        whenEmpty="One opens when an endpoint, a source or Waybill itself is in trouble."
      />
    </Page>
  );
}
