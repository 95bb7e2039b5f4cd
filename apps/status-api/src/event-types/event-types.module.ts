import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { EventTypesController } from './event-types.controller';
import { EventTypesService } from './event-types.service';

@Module({ imports: [CommonModule], controllers: [EventTypesController], providers: [EventTypesService] })
export class EventTypesModule {}
