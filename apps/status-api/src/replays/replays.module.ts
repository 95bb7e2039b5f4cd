import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { MessageActions } from './message-actions';
import { ReplaysController } from './replays.controller';
import { ReplaysService } from './replays.service';

@Module({ imports: [CommonModule], controllers: [ReplaysController], providers: [ReplaysService, MessageActions] })
export class ReplaysModule {}
