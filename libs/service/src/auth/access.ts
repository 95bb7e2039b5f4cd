import { createParamDecorator, type ExecutionContext } from '@nestjs/common';
import type { Actor, Role } from './actor';

export type Access = readonly Role[] | 'public';

export const ACCESS = Symbol('access');

// Where @nestjs/swagger's ApiExtension writes. Importing that would load all of swagger into every service.
const API_EXTENSION = 'swagger/apiExtension';

/** Admits callers with one of these roles. On a class, it covers the routes that say nothing themselves. */
export function Allow(...roles: Role[]): ClassDecorator & MethodDecorator {
  return declareAccess(roles);
}

/** Admits anyone. */
export function Public(): ClassDecorator & MethodDecorator {
  return declareAccess('public');
}

export const Caller: () => ParameterDecorator = createParamDecorator(
  (_: unknown, context: ExecutionContext) => context.switchToHttp().getRequest<{ caller?: Actor }>().caller,
);

function declareAccess(access: Access): ClassDecorator & MethodDecorator {
  return (target: object, _key?: string | symbol, method?: PropertyDescriptor): void => {
    for (const handler of method ? [method.value as object] : undeclaredMethodsOf(target)) {
      Reflect.defineMetadata(ACCESS, access, handler);
      if (access === 'public') continue;
      const extensions = Reflect.getMetadata(API_EXTENSION, handler) as object | undefined;
      Reflect.defineMetadata(API_EXTENSION, { ...extensions, 'x-roles': access }, handler);
    }
  };
}

function undeclaredMethodsOf(controller: object): object[] {
  return Object.values(Object.getOwnPropertyDescriptors(Reflect.get(controller, 'prototype')))
    .map(({ value }): unknown => value)
    .filter((member) => typeof member === 'function')
    .filter((member) => member !== controller && !Reflect.hasMetadata(ACCESS, member));
}
