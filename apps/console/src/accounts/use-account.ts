import type { Schemas } from '@waybill/client';
import { api, byId } from '../data/api';
import { type Loadable, useResource } from '../data/queries';

export function useAccount(id: string): Loadable<Schemas['Account']> {
  return useResource(['account', id], () => api.GET('/v1/accounts/{id}', byId(id)));
}
