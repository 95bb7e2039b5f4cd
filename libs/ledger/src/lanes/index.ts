export * from './heartbeats';
export * from './lane-actions';
export * from './lane-heads';
export * from './message-actions';
export * from './read-payloads';
export * from './take-turn';
export * from './turn';
export * from './waits';
