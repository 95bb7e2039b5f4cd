export * from './broker';
export * from './open-broker';
export { queueNames, type QueueNames } from './rabbit/topology';
