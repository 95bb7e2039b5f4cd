import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { KeysController } from './keys.controller';
import { KeysService } from './keys.service';

@Module({ imports: [CommonModule], controllers: [KeysController], providers: [KeysService] })
export class KeysModule {}
