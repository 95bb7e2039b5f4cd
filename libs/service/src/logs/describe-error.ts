export interface ErrorDescription {
  type: string;
  message: string;
  code?: string | number;
  /** The frames alone. */
  stack?: string;
  cause?: ErrorDescription;
}

interface ErrorLike {
  name?: string;
  message: string;
  stack?: string;
  code?: unknown;
  severity?: unknown;
  cause?: unknown;
  errors?: unknown[];
}

const MAX_CAUSES = 3;
const MAX_MESSAGE_LENGTH = 1000;
const WITHHELD = '(withheld, since it may quote data)';
const URL_IN_TEXT = /\b([a-z][a-z0-9+]{1,15}:\/\/)(?:\S*@)?([^\s/?#]*)\S*/gi;

/**
 * What is safe to log of an error. Only named fields are copied, because libraries attach queries, rows, requests
 * and connection strings to theirs.
 */
export function describeError(thrown: unknown, depth = 0): ErrorDescription {
  if (!isErrorLike(thrown)) {
    return { type: typeof thrown, message: typeof thrown === 'string' ? withoutUrlSecrets(thrown) : WITHHELD };
  }
  const { name = 'Error', message, code } = thrown;
  const cause = thrown.cause ?? thrown.errors?.[0];
  return {
    type: name,
    message: mayQuoteData(thrown) ? WITHHELD : withoutUrlSecrets(message),
    code: typeof code === 'string' || typeof code === 'number' ? code : undefined,
    stack: thrown.stack
      ?.replace(message, '')
      .match(/^ {4}at .*$/gm)
      ?.join('\n'),
    cause: isErrorLike(cause) && depth < MAX_CAUSES ? describeError(cause, depth + 1) : undefined,
  };
}

function isErrorLike(thrown: unknown): thrown is ErrorLike {
  return typeof thrown === 'object' && thrown !== null && 'message' in thrown && typeof thrown.message === 'string';
}

function mayQuoteData({ name = '', code, severity }: ErrorLike): boolean {
  // PostgreSQL's class 22 quotes the value it refused, Prisma a call's arguments, and JSON.parse its input.
  const isDataException = severity !== undefined && String(code).startsWith('22');
  const isBadArgument = String(code).startsWith('ERR_INVALID_ARG');
  return isDataException || isBadArgument || /^(PrismaClient|DriverAdapterError|SyntaxError)/.test(name);
}

function withoutUrlSecrets(message: string): string {
  return message.replace(URL_IN_TEXT, '$1$2').slice(0, MAX_MESSAGE_LENGTH);
}
