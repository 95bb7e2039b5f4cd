export { Leadership } from './leadership';
export { LeadershipModule } from './leadership.module';
