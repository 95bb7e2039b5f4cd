import { IdField } from './fields';
import { TimeRangeQuery } from './paging';

export class AccountPageQuery extends TimeRangeQuery {
  @IdField('Only those of this account.', { optional: true })
  account?: string;
}
