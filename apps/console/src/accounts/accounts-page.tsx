import { Plus } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '../data/api';
import { ListTable } from '../data/list-table';
import { useList } from '../data/queries';
import { DialogButton } from '../design/dialog';
import { Page } from '../design/page';
import { Pill } from '../design/pill';
import { RelativeTime } from '../design/time';
import { useRights } from '../session/session';
import { NOTHING } from '../text/format';
import { AccountDialog } from './account-dialog';

export function AccountsPage(): ReactNode {
  const { provision } = useRights();
  const list = useList(['accounts'], (cursor) => api.GET('/v1/accounts', { params: { query: { cursor } } }));
  return (
    <Page
      title="Accounts"
      about="The consumers of events: your customers, and your own services."
      actions={
        provision && (
          <DialogButton look="primary" icon={Plus} dialog={<AccountDialog />}>
            Add account
          </DialogButton>
        )
      }
    >
      <ListTable
        name="accounts"
        list={list}
        whenEmpty="An account owns endpoints, and has someone to alert when they fail."
        keyOf={({ id }) => id}
        hrefOf={({ id }) => `/accounts/${id}`}
        columns={[
          { label: 'Name', kind: 'title', cell: ({ name }) => name },
          {
            label: 'Kind',
            kind: 'status',
            cell: ({ internal }) => (
              <Pill label={internal ? 'Internal' : 'Customer'} tone={internal ? 'info' : 'neutral'} />
            ),
          },
          { label: 'Id', kind: 'text', cell: ({ id }) => <code>{id}</code> },
          { label: 'Owner', kind: 'text', minor: true, cell: ({ ownerEmail }) => ownerEmail ?? NOTHING },
          { label: 'Created', kind: 'short', cell: ({ createdAt }) => <RelativeTime at={createdAt} /> },
        ]}
      />
    </Page>
  );
}
