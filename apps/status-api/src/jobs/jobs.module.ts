import { Module } from '@nestjs/common';
import { PayloadModule } from '@waybill/blobs';
import { CommonModule } from '../common';
import { BackfillWork } from './backfill-work';
import { JobRunner } from './job-runner';
import { JobsController } from './jobs.controller';
import { JobsService } from './jobs.service';
import { RecoverWork } from './recover-work';

@Module({
  imports: [CommonModule, PayloadModule],
  controllers: [JobsController],
  providers: [JobsService, JobRunner, RecoverWork, BackfillWork],
})
export class JobsModule {}
