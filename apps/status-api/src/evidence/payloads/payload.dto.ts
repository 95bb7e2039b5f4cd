import { BoolField, IntField, OptionalReasonDto } from '../../common';

export class PayloadQuery extends OptionalReasonDto {
  @BoolField('Gives an operator the exact bytes, and is audited.', { optional: true, inQuery: true })
  reveal?: boolean;

  @IntField('Gives only the first so many bytes.', { optional: true, inQuery: true, min: 0, max: 2 ** 31 - 1 })
  maxBytes?: number;
}
