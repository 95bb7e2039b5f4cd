import { IdField } from './fields';
import { PageQuery } from './paging';

export class AccountPageQuery extends PageQuery {
  @IdField('Only those of this account.', { optional: true })
  account?: string;
}
