export { DatabaseWatch, type Outage } from './database-watch';
export { PlatformModule } from './platform.module';
export { PlatformWatch } from './platform-watch';
