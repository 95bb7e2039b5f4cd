import type { Schemas } from '@waybill/client';
import { describeResult } from '../attempts/explain';
import type { Column } from '../design/table';
import { Time } from '../design/time';
import { formatDuration } from '../text/format';
import { StatePill } from './states';

type Name = 'time' | 'type' | 'status' | 'account' | 'endpoint' | 'result' | 'attempts' | 'duration';

export const MESSAGE_COLUMNS: Record<Name, Column<Schemas['Message']>> = {
  time: {
    label: 'Time',
    kind: 'short',
    cell: ({ enqueuedAt }) => (
      <span className="quiet">
        <Time at={enqueuedAt} />
      </span>
    ),
  },
  type: { label: 'Event type', kind: 'title', cell: ({ eventType }) => eventType },
  status: { label: 'Status', kind: 'status', cell: ({ state }) => <StatePill state={state} /> },
  account: { label: 'Account', kind: 'text', cell: ({ account }) => account },
  endpoint: { label: 'Endpoint', kind: 'text', minor: true, cell: ({ endpointId }) => endpointId },
  result: {
    label: 'Last result',
    kind: 'short',
    minor: true,
    cell: (message) => describeResult({ statusCode: message.lastStatusCode, errorClass: message.lastErrorClass }),
  },
  attempts: { label: 'Attempts', kind: 'number', cell: ({ attemptCount }) => attemptCount },
  duration: { label: 'Duration', kind: 'number', cell: ({ lastDurationMs }) => formatDuration(lastDurationMs) },
};
