import type { ReactNode } from 'react';
import { api } from '../data/api';
import { Callout } from '../design/notice';
import { ReasonField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';

export function EraseDialog({ eventId }: { eventId: string }): ReactNode {
  return (
    <FormDialog
      title="Erase this event’s payload?"
      submitLabel="Erase"
      danger
      onSubmit={async (values) => {
        await api.POST('/v1/events/erase', { body: { eventIds: [eventId], reason: values.text('reason') } });
        return { toast: 'The payload is erased' };
      }}
    >
      <Callout tone="bad" title="This cannot be undone">
        The payload and the responses to it are removed, and its waiting messages are cancelled. The record that it came
        stays.
      </Callout>
      <ReasonField />
    </FormDialog>
  );
}
