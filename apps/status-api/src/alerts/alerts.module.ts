import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { AlertsController } from './alerts.controller';
import { AlertsService } from './alerts.service';
import { IncidentsController } from './incidents.controller';
import { IncidentsService } from './incidents.service';
import { MailConfirmationController } from './mail-confirmation.controller';
import { MailConfirmationService } from './mail-confirmation.service';

@Module({
  imports: [CommonModule],
  controllers: [AlertsController, IncidentsController, MailConfirmationController],
  providers: [AlertsService, IncidentsService, MailConfirmationService],
})
export class AlertsModule {}
