import type { Database } from '../database';

export function openEmbeddedDatabase(dataDir: string, onError?: (error: Error) => void): Promise<Database> {
  return Promise.reject(new Error(`The embedded database is not ready: ${dataDir} ${typeof onError}`));
}
