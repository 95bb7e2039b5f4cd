import type { Schemas } from '@waybill/client';
import type { ReactNode } from 'react';
import { api, byId } from '../data/api';
import { useResource } from '../data/queries';
import { ResultDialog } from '../design/dialog';
import { countOf, formatCount } from '../text/format';

const TITLES = { running: 'Queueing…', done: 'All queued', cancelled: 'Stopped' };

export function JobProgress({ started }: { started: Schemas['Job'] }): ReactNode {
  const { data: job = started } = useResource(['job', started.id], () => api.GET('/v1/jobs/{id}', byId(started.id)), {
    everyMs: 1000,
  });
  return (
    <ResultDialog title={TITLES[job.state]}>
      <progress aria-label="Queued so far" max={job.total} value={job.queued + job.expired} />
      <p role="status">
        <strong>
          {formatCount(job.queued)} of {countOf(job.total, 'message')} queued.
        </strong>
        {job.expired > 0 && ` Skipped because their payload is gone: ${formatCount(job.expired)}.`}
      </p>
      <p className="quiet">
        They go out at the endpoint’s own pace. You can close this: the endpoint’s page shows how many still wait.
      </p>
    </ResultDialog>
  );
}
