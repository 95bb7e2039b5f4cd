import type { Schemas } from '@waybill/client';
import type { ReactNode } from 'react';
import { Callout } from '../design/notice';
import { Section } from '../design/page';
import { Pill, type PillProps } from '../design/pill';
import { Table } from '../design/table';
import { useRights } from '../session/session';
import { formatCount } from '../text/format';

type Trouble = Schemas['TroubledEndpoint']['trouble'] | Schemas['TroubledSource']['trouble'];

const TROUBLES: Record<Trouble, PillProps> = {
  disabled: { label: 'Disabled', tone: 'bad' },
  breaker_open: { label: 'Breaker open', tone: 'bad' },
  failing: { label: 'Failing', tone: 'bad' },
  errors: { label: 'Some errors', tone: 'warn' },
  behind: { label: 'Behind', tone: 'warn' },
  paused: { label: 'Paused', tone: 'neutral' },
  silent: { label: 'Silent', tone: 'bad' },
  refusals: { label: 'Refusing requests', tone: 'warn' },
};

export function TroubledEndpoints({
  overview: { endpoints, troubledEndpoints },
}: {
  overview: Schemas['Overview'];
}): ReactNode {
  const more = troubledEndpoints > endpoints.length && (
    <span className="quiet">
      The worst {endpoints.length} of {formatCount(troubledEndpoints)}
    </span>
  );
  return (
    <Section title="Endpoints that need attention" aside={more}>
      {endpoints.length === 0 ? (
        <Callout tone="good">No endpoint is failing, paused or behind.</Callout>
      ) : (
        <Table
          name="endpoints that need attention"
          rows={endpoints}
          keyOf={({ id }) => id}
          hrefOf={({ id }) => `/endpoints/${id}`}
          columns={[
            { label: 'Endpoint', kind: 'title', cell: ({ id }) => id },
            { label: 'Trouble', kind: 'status', cell: ({ trouble }) => <Pill {...TROUBLES[trouble]} /> },
            { label: 'Account', kind: 'text', cell: ({ account }) => account },
            { label: 'Host', kind: 'text', minor: true, cell: ({ host }) => host },
            {
              label: 'Failed',
              kind: 'number',
              cell: ({ failed, attempts }) => `${formatCount(failed)} of ${formatCount(attempts)}`,
            },
            {
              label: 'Waiting',
              kind: 'number',
              cell: ({ backlog, backlogCapped }) => formatCount(backlog) + (backlogCapped ? '+' : ''),
            },
          ]}
        />
      )}
    </Section>
  );
}

export function TroubledSources({ sources }: { sources: Schemas['TroubledSource'][] }): ReactNode {
  const { oversee } = useRights();
  if (!oversee) return null;
  return (
    <Section title="Sources that need attention">
      {sources.length === 0 ? (
        <Callout tone="good">No source is silent or refusing requests.</Callout>
      ) : (
        <Table
          name="sources that need attention"
          rows={sources}
          keyOf={({ id }) => id}
          hrefOf={({ id }) => `/sources/${id}`}
          columns={[
            { label: 'Source', kind: 'title', cell: ({ id }) => id },
            { label: 'Trouble', kind: 'status', cell: ({ trouble }) => <Pill {...TROUBLES[trouble]} /> },
            { label: 'Account', kind: 'text', cell: ({ account }) => account },
            { label: 'Provider', kind: 'text', minor: true, cell: ({ provider }) => provider },
            { label: 'Received', kind: 'number', cell: ({ events }) => formatCount(events) },
            { label: 'Refused', kind: 'number', cell: ({ refused }) => formatCount(refused) },
          ]}
        />
      )}
    </Section>
  );
}
