import { PartialType } from '@nestjs/swagger';
import { DAY_MS, ENDPOINT_STATES, type ExtraSignature, LIMITS, SECOND_MS } from '@waybill/domain';
import { MAX_SECRET_LENGTH, MAX_URL_LENGTH } from '@waybill/egress';
import {
  AccountPageQuery,
  BoolField,
  EnumField,
  IdField,
  IntField,
  MapField,
  NumberField,
  ObjectField,
  OptionalReasonDto,
  TextField,
  TimeField,
} from '../common';

const DAY_SECONDS = DAY_MS / SECOND_MS;
const MAX_TIMEOUT_MS = 300_000;
const optional = true;
const pem = { optional, max: 65_536 };

export const DEFAULT_LIMITS = {
  maxConcurrency: 10,
  ratePerSecond: null,
  connectTimeoutMs: 5000,
  timeoutMs: 15_000,
  retrySchedule: [5, 30, 300, 1800, 7200, 18_000, 36_000, 50_400, 72_000, 86_400],
  permanentStatuses: [413, 415, 422],
  breakerThreshold: 10,
  ordered: false,
};

export class ExtraSignatureDto {
  @TextField('The name of the header.', { max: 128, example: 'x-acme-signature' })
  header!: string;

  @EnumField('Of the HMAC.', ['sha1', 'sha256', 'sha512'], { optional, default: 'sha256' })
  algorithm?: ExtraSignature['algorithm'];

  @EnumField('Of the signature.', ['hex', 'base64'], { optional, default: 'hex' })
  encoding?: ExtraSignature['encoding'];

  @TextField('What is signed, with `{id}`, `{timestamp}` and `{body}`.', { optional, max: 256, default: '{body}' })
  template?: string;

  @TextField('The value, with `{signature}`, `{id}` and `{timestamp}`.', { optional, max: 256, default: '{signature}' })
  format?: string;

  @TextField('The key of the HMAC. Read back as `***`.', { max: 1024 })
  secret!: string;
}

export class EndpointTlsDto {
  @TextField('The certificate authorities to trust, as PEM.', pem)
  ca?: string;

  @TextField('A client certificate, as PEM.', pem)
  cert?: string;

  @TextField('Its private key, as PEM. Read back as `***`.', pem)
  key?: string;
}

export class CreateEndpointDto extends OptionalReasonDto {
  @IdField('Generated when left out.', { optional, example: 'acme-billing' })
  id?: string;

  @IdField('Whose it is. Only a portal token may leave it out.', { optional, example: 'acme' })
  account?: string;

  @TextField('Credentials in it are sent as Basic authentication.', {
    max: MAX_URL_LENGTH,
    example: 'https://example.com/hooks',
  })
  url!: string;

  @TextField('A note for people.', { optional, nullable: true, min: 0, max: 1000 })
  description?: string | null;

  @TextField('The types that it gets, where `*` matches anything. Empty means all.', {
    optional,
    max: LIMITS.typeBytes,
    list: { max: LIMITS.typePatterns },
    example: ['invoice.*'],
  })
  eventTypes?: string[];

  @IdField('It gets only events that these sources verified. Empty means all.', { optional, list: { max: 100 } })
  sources?: string[];

  @MapField('Conditions on the fields of a payload.', 'json', { optional, nullable: true })
  filter?: Record<string, unknown> | null;

  @TextField('Its signing secret: `whsec_` and base64. Generated when left out.', { optional, max: MAX_SECRET_LENGTH })
  secret?: string;

  @ObjectField('Your own HMAC header, sent beside the standard one.', ExtraSignatureDto, { optional, nullable: true })
  extraSignature?: ExtraSignatureDto | null;

  @MapField('Sent with every request. Values are read back as `***`.', 'text', { optional, nullable: true })
  headers?: Record<string, string> | null;

  @ObjectField('A private authority, or a client certificate.', EndpointTlsDto, { optional, nullable: true })
  tls?: EndpointTlsDto | null;

  @IntField('Requests at once, across all workers.', {
    optional,
    min: 1,
    max: 1000,
    default: DEFAULT_LIMITS.maxConcurrency,
  })
  maxConcurrency?: number;

  @NumberField('Requests a second, across all workers.', { optional, nullable: true, min: 0.001, max: 100_000 })
  ratePerSecond?: number | null;

  @IntField('The time to connect.', { optional, min: 1, max: MAX_TIMEOUT_MS, default: DEFAULT_LIMITS.connectTimeoutMs })
  connectTimeoutMs?: number;

  @IntField('The time for the whole attempt.', {
    optional,
    min: 1,
    max: MAX_TIMEOUT_MS,
    default: DEFAULT_LIMITS.timeoutMs,
  })
  timeoutMs?: number;

  @IntField('Seconds before each retry.', {
    optional,
    min: 1,
    max: 7 * DAY_SECONDS,
    list: { max: 100 },
    default: DEFAULT_LIMITS.retrySchedule,
  })
  retrySchedule?: number[];

  @IntField('Statuses that fail a message at once.', {
    optional,
    min: 300,
    max: 599,
    list: { max: 100 },
    default: DEFAULT_LIMITS.permanentStatuses,
  })
  permanentStatuses?: number[];

  @IntField('Failures in a row that open the breaker. 0 turns it off.', {
    optional,
    min: 0,
    max: 1_000_000,
    default: DEFAULT_LIMITS.breakerThreshold,
  })
  breakerThreshold?: number;

  @BoolField('Sends the messages of one `orderingKey` one at a time, in order.', { optional })
  ordered?: boolean;
}

export class UpdateEndpointDto extends PartialType(CreateEndpointDto, { skipNullProperties: false }) {
  @EnumField('Must be the present state: pause and resume change it.', ENDPOINT_STATES, { optional })
  state?: string;

  @TextField('Ignored.', { optional, nullable: true })
  stateReason?: string | null;

  @TimeField('Ignored.', { optional })
  createdAt?: Date;
}

export class EndpointQuery extends AccountPageQuery {
  @EnumField('Only those in this state.', ENDPOINT_STATES, { optional })
  state?: string;
}

export class RotateSecretDto extends OptionalReasonDto {
  @IntField('How long the old secret signs beside the new one.', {
    optional,
    min: 0,
    max: 365 * DAY_SECONDS,
    default: DAY_SECONDS,
  })
  overlapSeconds: number = DAY_SECONDS;

  @TextField('The new secret. Generated when left out.', { optional, max: MAX_SECRET_LENGTH })
  secret?: string;
}
