import type { ServiceName } from '@waybill/domain';
import type { ServiceModules } from '@waybill/service';

const LOADERS = {
  receiver: async () => (await import('@waybill/receiver')).ReceiverModule,
  'delivery-worker': async () => (await import('@waybill/delivery-worker')).DeliveryWorkerModule,
  monitor: async () => (await import('@waybill/monitor')).MonitorModule,
  'status-api': async () => (await import('@waybill/status-api')).StatusApiModule,
};

/** Loads these services' code and no other's. */
export async function loadServices(names: readonly ServiceName[]): Promise<ServiceModules> {
  const modules: ServiceModules = {};
  for (const name of names) modules[name] = await LOADERS[name]();
  return modules;
}
