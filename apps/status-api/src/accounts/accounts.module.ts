import { Module } from '@nestjs/common';
import { EgressModule } from '@waybill/egress';
import { CommonModule } from '../common';
import { AccountDeletion } from './account-deletion';
import { AccountsController } from './accounts.controller';
import { AccountsService } from './accounts.service';

@Module({
  imports: [CommonModule, EgressModule],
  controllers: [AccountsController],
  providers: [AccountsService, AccountDeletion],
})
export class AccountsModule {}
