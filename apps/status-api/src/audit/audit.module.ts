import { Module } from '@nestjs/common';
import { CommonModule } from '../common';
import { AuditLog } from './audit-log';
import { AuditController } from './audit.controller';

@Module({ imports: [CommonModule], controllers: [AuditController], providers: [AuditLog] })
export class AuditLogModule {}
