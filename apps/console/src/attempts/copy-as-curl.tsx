import { useMutation } from '@tanstack/react-query';
import { dataOf, type Schemas } from '@waybill/client';
import { Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { api, byId, describeFailure } from '../data/api';
import { Button } from '../design/button';
import { Code } from '../design/code';
import { CopyButton, useCopy } from '../design/copy';
import { Fold } from '../forms/fields';
import { signingScript } from './signing-script';

/** The command holds the whole payload, which can be far more than a page should lay out. */
const SHOWN_CHARACTERS = 4000;

export function CopyAsCurl({ attempt }: { attempt: Schemas['Attempt'] }): ReactNode {
  const copy = useCopy();
  const script = signingScript(attempt.messageId);
  const { data, error, mutate, isPending } = useMutation({
    mutationFn: () => dataOf(api.GET('/v1/attempts/{id}/curl', byId(attempt.id))),
    onSuccess: ({ command }) => copy(command, 'curl command'),
    gcTime: 0,
  });

  return (
    <div className="curl stack">
      <div className="curl-offer">
        <Button icon={Terminal} busy={isPending} onClick={() => mutate()}>
          Copy as curl
        </Button>
        <p className="quiet">
          The command is unsigned. To test a receiver that verifies, sign the payload with the endpoint’s secret.
        </p>
      </div>
      {error && (
        <p role="alert" className="small toned" data-tone="bad">
          {describeFailure(error)}
        </p>
      )}
      {data && (
        <>
          <Code label="curl command">
            {data.command.slice(0, SHOWN_CHARACTERS)}
            {data.command.length > SHOWN_CHARACTERS && '…'}
          </Code>
          <div className="curl-offer">
            <p className="quiet">{data.notes.join(' ')}</p>
            <CopyButton text={data.command} what="curl command" />
          </div>
        </>
      )}
      <Fold title="How to sign it for local testing">
        <div className="curl-offer">
          <p className="quiet">
            Download the payload. Set <code>FILE</code> to it, <code>SECRET</code> to the endpoint’s signing secret and{' '}
            <code>URL</code> to your server. Then run this.
          </p>
          <CopyButton text={script} what="signing script" />
        </div>
        <Code label="Signing script">{script}</Code>
      </Fold>
    </div>
  );
}
