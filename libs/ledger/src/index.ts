export * from './database';
export * from './history';
export * from './lanes';
export * from './receipt';
