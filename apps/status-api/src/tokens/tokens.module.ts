import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { PortalLinksController } from './portal-links.controller';
import { PortalLinksService } from './portal-links.service';
import { SessionsController } from './sessions.controller';
import { SessionsService } from './sessions.service';

@Module({
  imports: [CommonModule],
  controllers: [PortalLinksController, SessionsController],
  providers: [PortalLinksService, SessionsService],
})
export class TokensModule {}
