import type { Schemas } from '@waybill/client';
import { CircleCheck, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, byId } from '../data/api';
import { Loaded } from '../data/loaded';
import { useList } from '../data/queries';
import { Button } from '../design/button';
import { DialogButton } from '../design/dialog';
import { Notice } from '../design/notice';
import { Page } from '../design/page';
import { Pill } from '../design/pill';
import { Time } from '../design/time';
import { LinesField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { useRights } from '../session/session';
import { formatDuration, inWords } from '../text/format';

export function IncidentsPage(): ReactNode {
  const list = useList(['incidents'], (cursor) => api.GET('/v1/incidents', { params: { query: { cursor } } }), {
    everyMs: 10_000,
  });
  return (
    <Page
      title="Incidents"
      about="Times when Waybill itself was slow or down. The public status page shows them, with your notes."
    >
      <Loaded query={list} what="incidents">
        {(incidents) =>
          incidents.length === 0 ? (
            <Notice icon={CircleCheck} title="No incidents">
              One opens by itself when the platform is in trouble. A failing consumer is not an incident.
            </Notice>
          ) : (
            incidents.map((incident) => <IncidentCard key={incident.id} incident={incident} />)
          )
        }
      </Loaded>
      {list.loadMore && (
        <Button busy={list.isLoadingMore} onClick={list.loadMore}>
          Show more
        </Button>
      )}
    </Page>
  );
}

function IncidentCard({
  incident: { id, title, severity, openedAt, resolvedAt, notes },
}: {
  incident: Schemas['Incident'];
}): ReactNode {
  const { administer } = useRights();
  return (
    <section className="card stack">
      <div className="row spread">
        <div className="row">
          <h2>{title}</h2>
          <Pill label={inWords(severity)} tone={severity === 'outage' ? 'bad' : 'warn'} />
          {resolvedAt && <Pill label="Resolved" tone="good" />}
        </div>
        {administer && <DialogButton dialog={<NoteDialog id={id} />}>Add a note</DialogButton>}
      </div>
      <p className="quiet small">
        Opened <Time at={openedAt} />,{' '}
        {resolvedAt ? `and lasted ${formatDuration(Date.parse(resolvedAt) - Date.parse(openedAt))}` : 'and still open'}.
      </p>
      {notes.map((note) => (
        <div key={note.id}>
          <p>{note.text}</p>
          <div className="row quiet small">
            <span>
              {note.author} · <Time at={note.at} />
            </span>
            {administer && (
              <DialogButton
                look="ghost"
                icon={Trash2}
                aria-label="Remove this note"
                dialog={<RemoveNoteDialog id={id} noteId={note.id} />}
              />
            )}
          </div>
        </div>
      ))}
    </section>
  );
}

function NoteDialog({ id }: { id: string }): ReactNode {
  return (
    <FormDialog
      title="Add a note"
      submitLabel="Publish note"
      onSubmit={async (values) => {
        await api.POST('/v1/incidents/{id}/notes', { ...byId(id), body: { text: values.text('text') } });
        return { toast: 'The note is added' };
      }}
    >
      <LinesField
        name="text"
        label="Note"
        hint="Anyone can read it on the public page. Your name is not shown there."
        rows={5}
        spellCheck
        required
      />
    </FormDialog>
  );
}

function RemoveNoteDialog(path: { id: string; noteId: string }): ReactNode {
  return (
    <FormDialog
      title="Remove this note?"
      submitLabel="Remove note"
      danger
      onSubmit={async () => {
        await api.DELETE('/v1/incidents/{id}/notes/{noteId}', { params: { path } });
        return { toast: 'The note is removed' };
      }}
    >
      <p>It leaves the public page when that is next written.</p>
    </FormDialog>
  );
}
