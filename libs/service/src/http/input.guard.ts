import type { CanActivate, ExecutionContext } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { type FieldError, invalidRequest } from './validation';

const MAX_DEPTH = 64;

// Nest's validation deletes these without a word, which would turn a filter on one of them into no filter.
const RESERVED_NAMES = new Set(['__proto__', 'constructor', 'prototype']);

/** Refuses, for every Nest route, input that could not be stored as it was sent. */
export class InputGuard implements CanActivate {
  canActivate(context: ExecutionContext): boolean {
    const { params, query, body } = context.switchToHttp().getRequest<FastifyRequest>();
    const fault = findFault(params, []) ?? findFault(query, []) ?? findFault(body, []);
    if (fault) throw invalidRequest([fault]);
    return true;
  }
}

function findFault(value: unknown, path: string[]): FieldError | undefined {
  if (typeof value === 'string' && !isStorable(value)) return faultAt(path, 'must not hold NUL or a lone surrogate');
  if (typeof value === 'number' && !Number.isFinite(value)) return faultAt(path, 'is too large a number');
  if (typeof value !== 'object' || value === null) return undefined;
  if (path.length >= MAX_DEPTH) return faultAt(path.slice(0, 1), `must not be nested more than ${MAX_DEPTH} deep`);

  for (const [name, member] of Object.entries(value)) {
    if (!isStorable(name)) return faultAt(path, 'must not have a name that holds NUL or a lone surrogate');
    if (RESERVED_NAMES.has(name)) return faultAt(path, `must not have a member named ${name}`);
    path.push(name);
    const fault = findFault(member, path);
    if (fault) return fault;
    path.pop();
  }
  return undefined;
}

function isStorable(text: string): boolean {
  return !text.includes('\0') && !/\p{Surrogate}/u.test(text);
}

function faultAt(path: string[], complaint: string): FieldError {
  const field = path.join('.') || 'request';
  return { field, message: `${field} ${complaint}` };
}
