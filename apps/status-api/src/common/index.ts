export * from './account-scope';
export * from './audit';
export * from './common.module';
export * from './fields';
export * from './paging';
export * from './params';
export * from './reason.dto';
export * from './text';
