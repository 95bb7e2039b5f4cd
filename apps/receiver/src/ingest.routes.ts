import { Injectable, type OnModuleInit } from '@nestjs/common';
import { Runtime } from '@waybill/service';
import { HttpPublishing, type PublishRoute } from './publishing/http-publishing';
import { type SourceRoute, SourceWebhooks } from './sources/source-webhooks';

/** Registered straight on Fastify: these routes need the bytes as they came, and none of Nest's guards or pipes. */
@Injectable()
export class IngestRoutes implements OnModuleInit {
  constructor(
    private readonly runtime: Runtime,
    private readonly publishing: HttpPublishing,
    private readonly webhooks: SourceWebhooks,
  ) {}

  onModuleInit(): void {
    void this.runtime.fastify.register((scope, _options, registered) => {
      // The handlers read the body themselves, once they know whose it is.
      scope.removeAllContentTypeParsers();
      scope.addContentTypeParser('*', (_request, _body, done) => done(null));

      // A wildcard, since a type may hold a slash.
      scope.post<PublishRoute>('/v1/publish/:account/*', (request, reply) => {
        void this.publishing.handle(request, reply);
      });
      for (const path of ['/in/:source', '/in/:source/']) {
        scope.all<SourceRoute>(path, (request, reply) => {
          void this.webhooks.handle(request, reply);
        });
      }
      registered();
    });
  }
}
