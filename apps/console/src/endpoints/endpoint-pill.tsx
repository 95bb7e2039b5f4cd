import type { Schemas } from '@waybill/client';
import type { ReactNode } from 'react';
import { Pill } from '../design/pill';
import { useHealth } from './use-endpoint';

export function EndpointPill({ endpoint: { id, state } }: { endpoint: Schemas['Endpoint'] }): ReactNode {
  const health = useHealth(id).data;
  if (state === 'disabled') return <Pill label="Disabled" tone="bad" />;
  if (state === 'paused') return <Pill label="Paused" tone="neutral" />;
  if (health?.breaker === 'open') return <Pill label="Failing" tone="bad" />;
  if (health?.consecutiveFailures) return <Pill label="Failing" tone="warn" />;
  return <Pill label="Active" tone={health ? 'good' : 'neutral'} />;
}
