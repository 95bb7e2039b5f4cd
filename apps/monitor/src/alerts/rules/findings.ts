import {
  alertKey,
  type AlertRule,
  type AlertSubject,
  type Finding,
  type OpenAlert,
  type Standing,
  type Trouble,
} from '@waybill/domain';

/** Collects what the rules find in one pass, and tells each of them about its own open alert. */
export class Findings {
  readonly all: Finding[] = [];
  private readonly standings: Map<string, OpenAlert>;

  constructor(readonly open: readonly OpenAlert[]) {
    this.standings = new Map(open.map((alert) => [alertKey(alert.rule, alert), alert]));
  }

  check(rule: AlertRule, subject: AlertSubject, judge: (standing: Standing) => Trouble | undefined): void {
    const { accountId, endpointId, sourceId } = subject;
    const trouble = judge(this.standings.get(alertKey(rule, subject)));
    if (trouble) this.all.push({ rule, accountId, endpointId, sourceId, ...trouble });
  }
}
