export { MonitorModule } from './monitor.module';
