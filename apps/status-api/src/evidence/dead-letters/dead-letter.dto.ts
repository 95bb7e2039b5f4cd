import { DEAD_LETTER_STATES, ERROR_CLASSES, type ErrorClass } from '@waybill/domain';
import { BoolField, EnumField, IdField, IntField, ObjectField, TextField, TimeField } from '../../common';
import { StatesField } from '../messages/message.dto';

export const STOPPED_STATES = [...DEAD_LETTER_STATES, 'held'] as const;
type StoppedState = (typeof STOPPED_STATES)[number];

export class DeadLetterQuery {
  @IdField('Only this account’s.', { optional: true })
  account?: string;

  @IdField('Only this endpoint’s.', { optional: true })
  endpoint?: string;

  @StatesField('Only these states, separated by commas.', STOPPED_STATES)
  state?: StoppedState[];

  @TimeField('Only messages made from this time on.', { optional: true })
  since?: Date;

  @TimeField('Only messages made before this time.', { optional: true })
  until?: Date;
}

export class DeadLetterGroupDto {
  @IdField('The endpoint’s account.')
  account!: string;

  @IdField('Where they were going.')
  endpointId!: string;

  @EnumField('Their state.', STOPPED_STATES)
  state!: StoppedState;

  @TextField('Why they ended undelivered.', { nullable: true })
  terminalReason!: string | null;

  @EnumField('Of their latest attempts.', ERROR_CLASSES, { nullable: true })
  errorClass!: ErrorClass | null;

  @IntField('Of their latest attempts.', { nullable: true })
  statusCode!: number | null;

  @IntField('How many messages.')
  count!: number;

  @TimeField('When the oldest was made: the `since` that recovers them all.')
  oldestAt!: Date;

  @TimeField('When the newest was made.')
  newestAt!: Date;

  @TextField('The newest.')
  exampleMessageId!: string;
}

export class DeadLetterSummaryDto {
  @ObjectField('Largest first.', DeadLetterGroupDto, { list: true })
  groups!: DeadLetterGroupDto[];

  @IntField('The messages counted, in all groups.')
  total!: number;

  @BoolField('Whether there are more messages or groups than these. Narrow the filters to see them.')
  truncated!: boolean;
}
