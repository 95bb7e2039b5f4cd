import type { Schemas } from '@waybill/client';
import { Pencil } from 'lucide-react';
import type { ReactNode } from 'react';
import { AlertRoute, AlertRouteFields, readAlertRoute } from '../accounts/alert-route';
import { ALERT_TABLE } from '../alerts/alert-table';
import { api, byId } from '../data/api';
import { ListTable } from '../data/list-table';
import { Loaded } from '../data/loaded';
import { type Loadable, useList } from '../data/queries';
import { DialogButton } from '../design/dialog';
import { Page, Section } from '../design/page';
import { FormDialog } from '../forms/form-dialog';
import { changedFields } from '../forms/form-values';

type Account = Schemas['Account'];

export function AlertsPage({ account: query }: { account: Loadable<Account> }): ReactNode {
  const list = useList(['alerts'], (cursor) => api.GET('/v1/alerts', { params: { query: { cursor } } }), {
    everyMs: 10_000,
  });
  return (
    <Page
      title="Alerts"
      about="You are told when an endpoint keeps failing, goes silent or is disabled, and again when it recovers."
    >
      <Loaded query={query} what="your settings">
        {(account) => (
          <div className="card">
            <Section
              title="Where alerts go"
              aside={
                <DialogButton icon={Pencil} dialog={<RouteDialog account={account} />}>
                  Change
                </DialogButton>
              }
            >
              <AlertRoute account={account} />
            </Section>
          </div>
        )}
      </Loaded>
      <ListTable {...ALERT_TABLE} list={list} whenEmpty="Each alert that you are sent is also listed here." />
    </Page>
  );
}

function RouteDialog({ account }: { account: Account }): ReactNode {
  return (
    <FormDialog
      title="Where alerts go"
      submitLabel="Save"
      onSubmit={async (values) => {
        await api.PATCH('/v1/accounts/{id}', {
          ...byId(account.id),
          body: changedFields(readAlertRoute(values), account),
        });
        return { toast: 'Your alert settings are saved' };
      }}
    >
      <AlertRouteFields account={account} />
    </FormDialog>
  );
}
