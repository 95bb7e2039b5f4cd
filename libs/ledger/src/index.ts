export * from './database';
export * from './lanes';
export * from './receipt';
