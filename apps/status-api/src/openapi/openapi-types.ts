import type { OpenAPIObject } from '@nestjs/swagger';

// @nestjs/swagger exports only the type of the whole document.

export type Operation = NonNullable<OpenAPIObject['paths'][string]['get']> & { 'x-roles'?: string[] };
export type Parameter = Extract<NonNullable<Operation['parameters']>[number], { in: unknown }>;
export type Schemas = NonNullable<NonNullable<OpenAPIObject['components']>['schemas']>;
