import { dataOf, type Schemas } from '@waybill/client';
import { type ReactNode, useState } from 'react';
import { api, byId, describeFailure } from '../data/api';
import { useResource } from '../data/queries';
import { ReasonField, SelectField, TextField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { ReplayWarning } from '../messages/message-actions';
import { useRights } from '../session/session';
import { countOf, DAY_MS, timeAgo, toLocalInput, withoutScheme } from '../text/format';
import { JobProgress } from './job-progress';

const KINDS = {
  recover: {
    verb: 'Recover',
    title: 'Recover failed messages',
    about: 'Sends every failed or exhausted message of the endpoint again, from this time on, whatever its error was.',
  },
  backfill: {
    verb: 'Backfill',
    title: 'Backfill events',
    about: 'Sends the events from this time on that the endpoint would get today, and never had a message for.',
  },
};

interface JobDialogProps {
  kind: keyof typeof KINDS;
  /** With several, the dialog asks which. */
  endpoints: { id: string; url?: string }[];
  since?: string;
}

/** Counts what a job would send, asks why, starts it, and gives way to its progress. */
export function JobDialog({ kind, endpoints, since: suggestedSince }: JobDialogProps): ReactNode {
  const { verb, title, about } = KINDS[kind];
  const { isPortal } = useRights();
  const [endpointId, setEndpointId] = useState(endpoints[0]?.id ?? '');
  const [sinceText, setSinceText] = useState(() => toLocalInput(suggestedSince ?? timeAgo(DAY_MS)));
  const since = Number.isNaN(Date.parse(sinceText)) ? '' : new Date(sinceText).toISOString();
  const post = (body: Schemas['StartJob']) => api.POST(`/v1/endpoints/{id}/${kind}`, { ...byId(endpointId), body });
  const count = useResource([kind, endpointId, since], () => post({ since, reason: 'Counting first', dryRun: true }), {
    enabled: since !== '',
  });
  const estimate = count.data as Schemas['JobEstimate'] | undefined;
  const amount = estimate && `${estimate.exact ? '' : 'up to '}${countOf(estimate.total, 'message')}`;

  function describeCount() {
    if (count.error) return describeFailure(count.error);
    if (since === '') return 'Give a time, to see how many would be sent.';
    if (!estimate) return 'Counting…';
    return estimate.total === 0
      ? 'There is nothing to send from this time on.'
      : `This sends ${amount}, at the endpoint’s own pace.`;
  }

  return (
    <FormDialog
      title={title}
      submitLabel={estimate?.total ? `${verb} ${amount}` : verb}
      disabled={!estimate?.total}
      onSubmit={async (values) => {
        const job = (await dataOf(post({ since, reason: values.text('reason') }))) as Schemas['Job'];
        return { dialog: <JobProgress started={job} /> };
      }}
    >
      {endpoints.length > 1 && (
        <SelectField
          name="endpoint"
          label="Endpoint"
          value={endpointId}
          onChange={({ target }) => setEndpointId(target.value)}
          options={Object.fromEntries(endpoints.map(({ id, url }) => [id, withoutScheme(url ?? id)]))}
        />
      )}
      <TextField
        name="since"
        label="Since"
        hint={about}
        type="datetime-local"
        step={1}
        required
        value={sinceText}
        onChange={({ target }) => setSinceText(target.value)}
      />
      <p role="status">
        <strong>{describeCount()}</strong>
      </p>
      {kind === 'recover' && <ReplayWarning />}
      <ReasonField defaultValue={isPortal ? 'Recovered from the portal' : undefined} />
    </FormDialog>
  );
}
