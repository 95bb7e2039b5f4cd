import { useMutation, useQueryClient } from '@tanstack/react-query';
import type { ReactNode, SubmitEvent } from 'react';
import { describeFailure } from '../data/api';
import { Button } from '../design/button';
import { Dialog, useDialogs } from '../design/dialog';
import { Callout } from '../design/notice';
import { useToast } from '../design/toast';
import { RefusalContext } from './fields';
import { FormValues } from './form-values';

/** What follows a form: a line that passes, a dialog with the result, or nothing. */
export type Outcome = { toast: string } | { dialog: ReactNode } | undefined;

interface FormDialogProps {
  title: string;
  submitLabel: string;
  danger?: boolean;
  disabled?: boolean;
  onSubmit: (values: FormValues) => Outcome | Promise<Outcome>;
  children: ReactNode;
}

export function FormDialog({ title, submitLabel, danger, disabled, onSubmit, children }: FormDialogProps): ReactNode {
  const { show, close } = useDialogs();
  const toast = useToast();
  const queryClient = useQueryClient();
  const { mutate, isPending, error } = useMutation({
    mutationFn: async (values: FormValues) => onSubmit(values),
    onSuccess(outcome) {
      if (outcome && 'dialog' in outcome) show(outcome.dialog);
      else close();
      if (outcome && 'toast' in outcome) toast(outcome.toast);
    },
    // Also after a refusal, which often means that the page was out of date.
    onSettled: () => void queryClient.invalidateQueries(),
  });

  function submit(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault();
    if (!isPending) mutate(new FormValues(new FormData(event.currentTarget)));
  }

  return (
    <Dialog title={title}>
      <form onSubmit={submit}>
        <div className="dialog-body stack">
          <RefusalContext value={error}>{children}</RefusalContext>
          {error && (
            <div role="alert">
              <Callout tone="bad">{describeFailure(error)}</Callout>
            </div>
          )}
        </div>
        <div className="dialog-foot row">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" look={danger ? 'danger' : 'primary'} busy={isPending} disabled={disabled}>
            {submitLabel}
          </Button>
        </div>
      </form>
    </Dialog>
  );
}
