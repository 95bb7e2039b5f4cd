import { useMutation } from '@tanstack/react-query';
import { Eye } from 'lucide-react';
import type { ReactNode } from 'react';
import { describeFailure } from '../data/api';
import { Button } from '../design/button';
import { Copyable } from '../design/copy';
import { ResultDialog } from '../design/dialog';

export function SecretDialog({
  title,
  what,
  secret,
  children,
}: {
  title: string;
  what: string;
  secret: string;
  children: ReactNode;
}): ReactNode {
  return (
    <ResultDialog title={title}>
      <p>{children}</p>
      <div className="code">
        <Copyable text={secret} what={what} />
      </div>
    </ResultDialog>
  );
}

/** Fetches a secret only when it is asked for, and forgets it when the page is left. */
export function HiddenSecret({ what, read }: { what: string; read: () => Promise<string> }): ReactNode {
  const { data, error, mutate, reset, isPending } = useMutation({ mutationFn: read, gcTime: 0 });
  return (
    <span className="row">
      {data && <Copyable text={data} what={what} />}
      <span className="copyable">
        {!data && <code aria-hidden>whsec_••••••••••••</code>}
        <Button
          look="ghost"
          icon={Eye}
          busy={isPending}
          aria-label={`${data ? 'Hide' : 'Show'} the ${what}`}
          onClick={() => (data ? reset() : mutate())}
        >
          {data ? 'Hide' : 'Show'}
        </Button>
      </span>
      {error && <span role="alert">{describeFailure(error)}</span>}
    </span>
  );
}
