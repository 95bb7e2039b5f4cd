import { Module } from '@nestjs/common';
import { Leadership } from './leadership';

@Module({ providers: [Leadership], exports: [Leadership] })
export class LeadershipModule {}
