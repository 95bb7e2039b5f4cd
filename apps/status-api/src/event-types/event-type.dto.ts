import { PartialType } from '@nestjs/swagger';
import { LIMITS, MAX_MASKED_PATHS } from '@waybill/domain';
import { JsonField, MapField, ObjectField, OptionalReasonDto, TextField, TimeField } from '../common';

const note = { optional: true, nullable: true, min: 0, max: 4000 };

export class EventTypeVersionDto {
  @TextField('What publishers send as `version`.', { max: LIMITS.versionBytes, example: '1' })
  version!: string;

  @MapField('A JSON Schema that its payloads must meet.', 'json', { optional: true })
  schema?: Record<string, unknown>;

  @JsonField('A payload that meets it.', { optional: true })
  example?: unknown;
}

export class CreateEventTypeDto extends OptionalReasonDto {
  @TextField('The type itself.', { max: LIMITS.typeBytes, example: 'invoice.paid' })
  name!: string;

  @TextField('What has happened when it is sent.', note)
  description?: string | null;

  @TextField('Who answers for it.', { ...note, max: 200 })
  owner?: string | null;

  @TextField('What it makes consumers do, and so what a lost one costs.', note)
  effect?: string | null;

  @TextField('Payload fields to keep out of the log.', { optional: true, max: 256, list: { max: MAX_MASKED_PATHS } })
  maskedPaths?: string[];

  @ObjectField('Its versions, oldest first.', EventTypeVersionDto, { optional: true, list: { max: 50 } })
  versions?: EventTypeVersionDto[];
}

export class UpdateEventTypeDto extends PartialType(CreateEventTypeDto, { skipNullProperties: false }) {
  @TimeField('Ignored.', { optional: true })
  createdAt?: Date;
}

export class EventTypeDto {
  @TextField('The type itself.')
  name!: string;

  @TextField('What has happened when it is sent.', { nullable: true })
  description!: string | null;

  @TextField('Who answers for it.', { nullable: true })
  owner!: string | null;

  @TextField('What it makes consumers do.', { nullable: true })
  effect!: string | null;

  @TextField('Payload fields kept out of the log.', { list: true })
  maskedPaths!: string[];

  @ObjectField('Its versions, oldest first.', EventTypeVersionDto, { list: true })
  versions!: EventTypeVersionDto[];

  @TimeField('When it was created.')
  createdAt!: Date;
}
