export { StatusApiModule } from './status-api.module';
