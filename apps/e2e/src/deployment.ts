import { type Api, type Env, spawnWaybill, until, type WaybillProcess } from '@waybill/testing';

export interface Deployment {
  receiver: WaybillProcess;
  workers: [WaybillProcess, WaybillProcess];
  monitor: WaybillProcess;
  statusApi: WaybillProcess;
  all: WaybillProcess[];
}

/** Each service in a process of its own, and the worker twice. They all start at once. */
export async function deploy(env: Env): Promise<Deployment> {
  const spawn = (service: string): Promise<WaybillProcess> => spawnWaybill([service], env);
  const all = await Promise.all([
    spawn('receiver'),
    spawn('delivery-worker'),
    spawn('delivery-worker'),
    spawn('monitor'),
    spawn('status-api'),
  ]);
  await untilConnected(all);
  const [receiver, first, second, monitor, statusApi] = all;
  return { receiver, workers: [first, second], monitor, statusApi, all };
}

/** A service is ready without the broker. This waits for the broker too. */
export async function untilConnected(services: WaybillProcess[]): Promise<void> {
  for (const { api } of services) {
    await until(
      async () => {
        const { status, body, text } = await api.get<{ checks: { broker: string } }>('/readyz');
        if (status !== 200 || body.checks.broker !== 'up') throw new Error(text);
        return true;
      },
      { timeoutMs: 60_000, intervalMs: 100 },
    );
  }
}

/** Posts, and throws unless that succeeded. */
export async function post<Body = { id: string }>(api: Api, path: string, fields?: unknown): Promise<Body> {
  const { status, body, text } = await api.post<Body>(path, fields);
  if (status >= 300) throw new Error(`POST ${path} answered ${status}: ${text}`);
  return body;
}

/** Every page of a list. */
export async function listAll<Row>(api: Api, path: string, filters: Record<string, string> = {}): Promise<Row[]> {
  const rows: Row[] = [];
  const query = new URLSearchParams({ ...filters, limit: '200' });
  for (;;) {
    const { body } = await api.get<{ data: Row[]; nextCursor: string | null }>(`${path}?${query.toString()}`);
    rows.push(...body.data);
    if (!body.nextCursor) return rows;
    query.set('cursor', body.nextCursor);
  }
}
