import { Module, type OnModuleInit } from '@nestjs/common';
import { SwaggerModule } from '@nestjs/swagger';
import { Runtime } from '@waybill/service';
import { describeApi } from './describe-api';

/** Serves /openapi.json, and its explorer at /docs. */
@Module({})
export class OpenApiModule implements OnModuleInit {
  constructor(private readonly runtime: Runtime) {}

  onModuleInit(): void {
    const { app } = this.runtime;
    SwaggerModule.setup('docs', app, () => describeApi(app), {
      raw: ['json'],
      jsonDocumentUrl: 'openapi.json',
      customSiteTitle: 'Waybill API',
      customCss: '.swagger-ui .topbar { display: none }',
      // The default would send this deployment's address to an outside validator.
      swaggerOptions: { validatorUrl: null },
    });
  }
}
