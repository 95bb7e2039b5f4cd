import type { components } from './schema';

/** The API's shapes by name, such as `Schemas['Endpoint']`. */
export type Schemas = components['schemas'];

export type Problem = Schemas['Problem'];
