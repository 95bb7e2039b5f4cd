import type { Schemas } from '@waybill/client';
import { api } from './api';
import { useResource } from './queries';

// Only suggestions: any id can be typed, so one page of them is enough.
const limit = 200;

export function useAccountIds(enabled = true): string[] {
  const { data } = useResource(
    ['suggestions', 'accounts'],
    () => api.GET('/v1/accounts', { params: { query: { limit } } }),
    { enabled },
  );
  return data?.data.map(({ id }) => id) ?? [];
}

export function useEndpoints(account?: string): Schemas['Endpoint'][] {
  const { data } = useResource(['suggestions', 'endpoints', account], () =>
    api.GET('/v1/endpoints', { params: { query: { limit, account } } }),
  );
  return data?.data ?? [];
}

export function useSeenEventTypes(): Schemas['SeenEventType'][] {
  return useResource(['suggestions', 'types'], () => api.GET('/v1/seen-event-types')).data?.data ?? [];
}
