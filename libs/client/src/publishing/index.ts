export { createHttpPublisher, type HttpPublisher, type HttpPublisherOptions } from './http-publisher';
export type { OutgoingEvent } from './outgoing-event';
export { PublishError, type RetryOptions } from './retry';
