export * from './next-step';
export * from './retry-after';
export * from './why-waiting';
