import { dataOf, type Schemas } from '@waybill/client';
import type { ReactNode } from 'react';
import { api, byId } from '../data/api';
import { ResultDialog } from '../design/dialog';
import { ReasonField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { countOf } from '../text/format';
import { ReplayWarning } from './message-actions';

/** The most that the API replays in one request. */
export const MAX_BATCH = 200;

interface Batch {
  ids: string[];
  onDone: () => void;
}

export function ReplayManyDialog({ ids, onDone }: Batch): ReactNode {
  const label = `Replay ${countOf(ids.length, 'message')}`;
  return (
    <FormDialog
      title={`${label}?`}
      submitLabel={label}
      onSubmit={async (values) => {
        const replays = await dataOf(
          api.POST('/v1/replays', { body: { messageIds: ids, reason: values.text('reason') } }),
        );
        onDone();
        return replays.skipped.length > 0
          ? { dialog: <Skipped {...replays} /> }
          : { toast: `Queued ${countOf(replays.queued, 'replay')}` };
      }}
    >
      <ReplayWarning />
      <ReasonField />
    </FormDialog>
  );
}

function Skipped({ queued, skipped }: Schemas['Replays']): ReactNode {
  return (
    <ResultDialog title={`Queued ${countOf(queued, 'replay')}, and skipped ${skipped.length}`}>
      {skipped.map(({ id, detail }) => (
        <p key={id} className="small">
          <code>{id}</code>
          <br />
          {detail}
        </p>
      ))}
    </ResultDialog>
  );
}

export function ReleaseManyDialog({ ids, onDone }: Batch): ReactNode {
  const label = `Release ${countOf(ids.length, 'message')}`;
  return (
    <FormDialog
      title={`${label}?`}
      submitLabel={label}
      onSubmit={async (values) => {
        const body = { reason: values.text('reason') };
        // Oldest first, so that they are sent in the order that they came.
        for (const id of ids.toReversed()) await api.POST('/v1/messages/{id}/release', { ...byId(id), body });
        onDone();
        return { toast: `Released ${countOf(ids.length, 'message')}` };
      }}
    >
      <p>They are sent as they are, even those that were held because they do not fit their schema.</p>
      <ReasonField />
    </FormDialog>
  );
}
