import { BoolField, TextField } from './fields';

export class DeletedDto {
  @TextField('What was deleted.')
  id!: string;

  @BoolField('Always true.')
  deleted!: boolean;
}
