export * from './attention';
export * from './figures';
export * from './histogram';
export * from './retention';
export * from './rollup-batch';
