import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { ACCESS, type Access } from './access';
import { type Actor, forbidden } from './actor';
import type { Authenticator } from './authenticator';
import { readBearer } from './credentials';

export class AccessGuard implements CanActivate {
  constructor(private readonly authenticator: Authenticator) {}

  async canActivate(context: ExecutionContext): Promise<boolean> {
    // A route that forgot to say who may call it admits nobody.
    const access = (Reflect.getMetadata(ACCESS, context.getHandler()) as Access | undefined) ?? [];
    if (access === 'public') return true;

    const request = context.switchToHttp().getRequest<FastifyRequest & { caller?: Actor }>();
    const caller = await this.authenticator.authenticate(readBearer(request.headers.authorization));
    if (!access.includes(caller.role)) throw forbidden(caller.role, access);
    request.caller = caller;
    return true;
  }
}
