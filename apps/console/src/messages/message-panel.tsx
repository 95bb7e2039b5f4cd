import { useQueryClient } from '@tanstack/react-query';
import type { Schemas } from '@waybill/client';
import { type ReactNode, useEffect, useRef } from 'react';
import { Link } from 'wouter';
import { AttemptHistory } from '../attempts/attempt-history';
import { api, byId } from '../data/api';
import { Loaded } from '../data/loaded';
import { useResource } from '../data/queries';
import { Copyable } from '../design/copy';
import { Facts } from '../design/facts';
import { Panel } from '../design/panel';
import { Time } from '../design/time';
import { useEndpoint } from '../endpoints/use-endpoint';
import { useUrlState } from '../filters/url-state';
import { Payload } from '../payloads/payload';
import { useRights } from '../session/session';
import { inWords } from '../text/format';
import { MessageActions } from './message-actions';
import { MessageStanding } from './message-standing';
import { StatePill } from './states';

/** The panel of the message that the address names, if it names one. */
export function OpenMessage(): ReactNode {
  const { get, set } = useUrlState();
  const id = get('message');
  return (
    id && (
      <MessagePanel
        key={id}
        id={id}
        attemptId={get('attempt')}
        onClose={() => set({ message: undefined, attempt: undefined })}
      />
    )
  );
}

function MessagePanel({ id, attemptId, onClose }: { id: string; attemptId?: string; onClose: () => void }): ReactNode {
  const query = useResource(['message', id], () => api.GET('/v1/messages/{id}', byId(id)), { everyMs: 1500 });
  const message = query.data;
  return (
    <Panel
      title={message?.eventType ?? 'Message'}
      badge={message && <StatePill state={message.state} />}
      onClose={onClose}
    >
      <Loaded query={query} what="the message">
        {(loaded) => <MessageDetail message={loaded} attemptId={attemptId} />}
      </Loaded>
    </Panel>
  );
}

function MessageDetail({ message, attemptId }: { message: Schemas['Message']; attemptId?: string }): ReactNode {
  const { id, account, endpointId, eventId, state, attemptCount, terminalReason } = message;
  const { isPortal } = useRights();
  const endpoint = useEndpoint(endpointId);
  const queryClient = useQueryClient();

  // Only the message is polled. When it moves on, its attempts and the table beside it follow.
  const progress = `${state} ${attemptCount}`;
  const seen = useRef(progress);
  useEffect(() => {
    if (seen.current === progress) return;
    seen.current = progress;
    for (const queryKey of [['messages'], ['attempts'], ['trace']]) {
      void queryClient.cancelQueries({ queryKey }).then(() => queryClient.invalidateQueries({ queryKey }));
    }
  }, [queryClient, progress]);

  return (
    <>
      <div className="row">
        <MessageActions message={message} />
        {!isPortal && (
          <Link className="button" href={`/trace/${id}`}>
            Trace
          </Link>
        )}
      </div>
      <Facts
        of={{
          'Message id': <Copyable text={id} what="message id" />,
          Account: !isPortal && <Link href={`/accounts/${account}`}>{account}</Link>,
          Endpoint:
            endpoint.error && !endpoint.data ? (
              endpointId
            ) : (
              <Link href={`/endpoints/${endpointId}`}>{endpoint.data?.url ?? endpointId}</Link>
            ),
          Created: <Time at={message.enqueuedAt} />,

          'Ordering key': message.orderingKey,
          Cause: !isPortal && terminalReason && inWords(terminalReason),
        }}
      />
      <MessageStanding message={message} />
      <AttemptHistory messageId={id} focusId={attemptId}>
        <Payload eventId={eventId} />
      </AttemptHistory>
    </>
  );
}
