import { Controller, Get, Query } from '@nestjs/common';
import { ApiOkResponse, ApiOperation, ApiTags } from '@nestjs/swagger';
import { Database } from '@waybill/ledger';
import { type Actor, Allow, Caller } from '@waybill/service';
import { AccountScope } from '../../common';
import { READERS } from '../log-search';
import { countDeadLetters } from './count-dead-letters';
import { DeadLetterQuery, DeadLetterSummaryDto } from './dead-letter.dto';

@ApiTags('Messages')
@Controller('v1/dead-letters')
@Allow(...READERS)
export class DeadLettersController {
  constructor(
    private readonly db: Database,
    private readonly scope: AccountScope,
  ) {}

  @Get()
  @ApiOperation({ summary: 'Count dead letters and held messages by endpoint and cause' })
  @ApiOkResponse({ type: DeadLetterSummaryDto })
  async summary(@Caller() caller: Actor, @Query() query: DeadLetterQuery): Promise<DeadLetterSummaryDto> {
    return countDeadLetters(this.db.reads, { ...query, accounts: await this.scope.filter(caller, query.account) });
  }
}
