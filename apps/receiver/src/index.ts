export { ReceiverModule } from './receiver.module';
