export { type ClientOptions, createClient, dataOf, type WaybillClient } from './client';
export type { components, operations, paths } from './schema';
export type { Problem, Schemas } from './types';
export { WaybillError } from './waybill-error';
export * from './publishing';
