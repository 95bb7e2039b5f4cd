import { type ValidationError, ValidationPipe } from '@nestjs/common';
import { Problem } from '@waybill/domain';

export interface FieldError {
  field: string;
  message: string;
}

const MAX_ERRORS = 20;
const MAX_TEXT_LENGTH = 300;

export function validationPipe(): ValidationPipe {
  return new ValidationPipe({
    transform: true,
    whitelist: true,
    forbidNonWhitelisted: true,
    exceptionFactory: (errors) => invalidRequest(errors.flatMap((error) => fieldErrors(error, ''))),
  });
}

export function invalidRequest(all: FieldError[]): Problem {
  const errors = all
    .slice(0, MAX_ERRORS)
    .map(({ field, message }) => ({
      field: field.slice(0, MAX_TEXT_LENGTH),
      message: message.slice(0, MAX_TEXT_LENGTH),
    }));
  const detail = `${errors.map(({ message }) => message.replace(/\.$/, '')).join('; ')}.`;
  return new Problem(400, 'invalid_request', detail, { fields: { errors } });
}

function fieldErrors({ property, constraints = {}, children = [] }: ValidationError, parent: string): FieldError[] {
  const field = parent + property;
  const own = Object.entries(constraints).map(([rule, text]) => {
    if (rule === 'whitelistValidation') return { field, message: `${field} is not a known field` };
    if (text.startsWith(property)) return { field, message: parent + text };
    return { field, message: `${field}: ${text}` };
  });
  return [...own, ...children.flatMap((child) => fieldErrors(child, `${field}.`))];
}
