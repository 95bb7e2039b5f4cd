import { Module } from '@nestjs/common';
import { AccountScope } from './account-scope';
import { Audit } from './audit';

@Module({ providers: [AccountScope, Audit], exports: [AccountScope, Audit] })
export class CommonModule {}
