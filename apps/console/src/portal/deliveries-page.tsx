import { History, Search } from 'lucide-react';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { ListTable } from '../data/list-table';
import { useEndpoints } from '../data/suggestions';
import { DialogButton } from '../design/dialog';
import { Callout } from '../design/notice';
import { Page } from '../design/page';
import { EventTypeFilter, FilterBar, SelectFilter, useFilters } from '../filters/filter-bar';
import { LiveTail, useTailInterval } from '../filters/live-tail';
import { TimeFilter } from '../filters/time-filter';
import { useUrlState } from '../filters/url-state';
import { TextField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { MESSAGE_COLUMNS } from '../messages/message-columns';
import { OpenMessage } from '../messages/message-panel';
import { STATE_CHOICES } from '../messages/states';
import { MESSAGE_FILTERS, useMessages } from '../messages/use-messages';
import { JobDialog } from '../recovery/job-dialog';
import { withoutScheme } from '../text/format';

const { time, type, status, attempts, duration } = MESSAGE_COLUMNS;

export function DeliveriesPage(): ReactNode {
  const { get, hrefWith } = useUrlState();
  const [filters, isFiltered] = useFilters(MESSAGE_FILTERS);
  const list = useMessages(filters, useTailInterval());
  const endpoints = useEndpoints();
  const chosen = endpoints.filter(({ id }) => id === (filters.endpoint ?? id));
  const actions = (
    <>
      <DialogButton icon={Search} dialog={<FindDialog />}>
        Find by id
      </DialogButton>
      {chosen.length > 0 && (
        <DialogButton icon={History} dialog={<JobDialog kind="recover" endpoints={chosen} />}>
          Recover failed
        </DialogButton>
      )}
    </>
  );

  return (
    <Page title="Deliveries" actions={actions}>
      {endpoints
        .filter(({ state }) => state === 'disabled')
        .slice(0, 3)
        .map(({ id, url }) => (
          <Callout key={id} tone="bad" title="An endpoint is disabled">
            <p>
              Nothing is sent to <Link href={`/endpoints/${id}`}>{withoutScheme(url)}</Link> until you resume it.
            </p>
          </Callout>
        ))}
      <FilterBar names={MESSAGE_FILTERS} tail={<LiveTail />}>
        <SelectFilter name="state" label="Status" any="Any status" options={STATE_CHOICES} />
        <TimeFilter />
        <EventTypeFilter />
        {endpoints.length > 1 && (
          <SelectFilter
            name="endpoint"
            label="Endpoint"
            any="Any endpoint"
            options={Object.fromEntries(endpoints.map(({ id, url }) => [id, withoutScheme(url)]))}
          />
        )}
      </FilterBar>
      <ListTable
        name="deliveries"
        list={list}
        isFiltered={isFiltered}
        whenEmpty="Every webhook sent to your endpoints appears here. Add an endpoint, and send it a test."
        columns={[time, type, status, attempts, duration]}
        keyOf={({ id }) => id}
        hrefOf={({ id }) => hrefWith({ message: id })}
        openKey={get('message')}
      />
      <OpenMessage />
    </Page>
  );
}

function FindDialog(): ReactNode {
  const { set } = useUrlState();
  return (
    <FormDialog
      title="Find a delivery"
      submitLabel="Open"
      onSubmit={(values) => void set({ message: values.text('id') })}
    >
      <TextField
        name="id"
        label="Message id"
        placeholder="msg_…"
        hint="It is the webhook-id header of the request that your server got."
        required
      />
    </FormDialog>
  );
}
