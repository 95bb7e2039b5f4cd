import { Controller, Get, Param, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import { Problem } from '@waybill/domain';
import { Public } from '@waybill/service';
import type { FastifyReply } from 'fastify';
import { CONTENT_TYPES, type FileName, StatusFiles } from './status-files';

/** The same files as at the status target, for a Waybill with no web server beside it. Needs no database. */
@ApiExcludeController()
@Public()
@Controller('status')
export class StatusPageController {
  constructor(private readonly files: StatusFiles) {}

  @Get()
  page(@Res() reply: FastifyReply): Promise<void> {
    return this.serve(reply, 'index.html', 'status/');
  }

  @Get('*')
  file(@Param('*') file: string, @Res() reply: FastifyReply): Promise<void> {
    const name = file || 'index.html';
    if (!Object.hasOwn(CONTENT_TYPES, name)) {
      throw new Problem(404, 'not_found', 'The status page has index.html, status.json and feed.xml.');
    }
    return this.serve(reply.header('access-control-allow-origin', '*'), name as FileName);
  }

  private async serve(reply: FastifyReply, name: FileName, base?: string): Promise<void> {
    const status = await this.files.latest();
    if (!status) {
      const headers = { 'retry-after': '1' };
      throw new Problem(503, 'status_not_written', 'The status page has not been written yet. Try again.', { headers });
    }
    await reply
      .headers({
        'content-type': CONTENT_TYPES[name],
        'cache-control': 'no-cache',
        'x-content-type-options': 'nosniff',
      })
      .send(this.files.render(name, status, base));
  }
}
