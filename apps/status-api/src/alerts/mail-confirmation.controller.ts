import { Controller, Get, Header, Query, Req } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Public } from '@waybill/service';
import { TextField } from '../common';
import { MailConfirmationService } from './mail-confirmation.service';

class ConfirmationQuery {
  @TextField('From the link in the mail.', { max: 200 })
  token!: string;
}

/** A page for the person who got the mail, and no part of the API. */
@ApiExcludeController()
@Controller('confirm-email')
export class MailConfirmationController {
  constructor(private readonly confirmations: MailConfirmationService) {}

  @Get()
  @Public()
  @Header('cache-control', 'no-store')
  async confirm(@Req() { method }: { method: string }, @Query() { token }: ConfirmationQuery): Promise<string> {
    // Link checkers ask with HEAD, which is nobody's consent.
    if (method === 'GET') await this.confirmations.confirm(token);
    return 'Your address is confirmed. Alerts about your webhook endpoints will be sent to it.\n';
  }
}
