import type { ReactNode } from 'react';
import { useDialogs } from '../design/dialog';
import { TextField } from '../forms/fields';
import { FormDialog } from '../forms/form-dialog';
import { DAY_MS, formatTime, HOUR_MS, timeAgo, toLocalInput } from '../text/format';
import { useUrlState } from './url-state';

const SPANS = new Map([
  ['15m', { label: 'Last 15 minutes', ms: HOUR_MS / 4 }],
  ['1h', { label: 'Last hour', ms: HOUR_MS }],
  ['24h', { label: 'Last 24 hours', ms: DAY_MS }],
  ['7d', { label: 'Last 7 days', ms: 7 * DAY_MS }],
]);

interface TimeRange {
  since?: string;
  until?: string;
}

/** For the API. Call it for each request, since a span such as `1h` ends now. */
export function timeRange({ since, until }: TimeRange): TimeRange {
  const span = SPANS.get(since ?? '');
  return { since: span ? timeAgo(span.ms) : since, until };
}

export function TimeFilter(): ReactNode {
  const { get, set } = useUrlState();
  const { show } = useDialogs();
  const [since = '', until = ''] = [get('since'), get('until')];
  const isCustom = until !== '' || (since !== '' && !SPANS.has(since));

  return (
    <select
      className="input"
      aria-label="Time"
      data-set={since !== '' || until !== ''}
      value={isCustom ? 'custom' : since}
      onChange={({ target: { value } }) =>
        value === 'choose' ? show(<RangeDialog />) : set({ since: value, until: '' })
      }
    >
      <option value="">Any time</option>
      {[...SPANS].map(([value, { label }]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
      {isCustom && (
        <option value="custom">{`${isTime(since) ? formatTime(since) : 'Start'} to ${isTime(until) ? formatTime(until) : 'now'}`}</option>
      )}
      <option value="choose">Choose a range…</option>
    </select>
  );
}

function RangeDialog(): ReactNode {
  const { get, set } = useUrlState();
  const [since = '', until = ''] = [get('since'), get('until')];
  return (
    <FormDialog
      title="Choose a range"
      submitLabel="Apply"
      onSubmit={(values) => void set({ since: values.time('since'), until: values.time('until') })}
    >
      <div className="field-pair">
        <TextField
          name="since"
          label="From"
          type="datetime-local"
          step={1}
          required
          defaultValue={toLocalInput(isTime(since) ? since : timeAgo(DAY_MS))}
        />
        <TextField
          name="until"
          label="To"
          hint="Leave it empty for now."
          type="datetime-local"
          step={1}
          defaultValue={isTime(until) ? toLocalInput(until) : ''}
        />
      </div>
    </FormDialog>
  );
}

function isTime(text: string): boolean {
  return !Number.isNaN(Date.parse(text));
}
