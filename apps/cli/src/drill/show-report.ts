import { print, type Style } from '../terminal/output';
import { type DrillReport, EVIDENCE, type EvidenceKind, type Finding } from './drill';

const MARKS: Record<Finding['result'], [Style, string]> = {
  passed: ['green', '✓'],
  failed: ['red', '✗'],
  skipped: ['yellow', '-'],
};

const LABELS: Record<EvidenceKind, string> = {
  response: 'response',
  state: 'stored state',
  metric: 'metric',
  log: 'log context',
  alert: 'alert',
  outcome: 'final outcome',
};

export function printReports(reports: DrillReport[]): void {
  reports.forEach(({ name, story, result, evidence }, index) => {
    print(['bold', `${index + 1}. ${name}`], '  ', [MARKS[result][0], result]);
    print(['dim', `   ${story}`]);
    if (result === 'skipped') print('   ', MARKS.skipped, ` ${evidence.outcome.detail}`);
    for (const kind of result === 'skipped' ? [] : EVIDENCE) {
      const finding = evidence[kind];
      const prefix = finding.result === 'skipped' ? 'skipped: ' : '';
      print('   ', MARKS[finding.result], ` ${LABELS[kind].padEnd(15)}`, prefix + finding.detail);
    }
    print();
  });
  const skipped = reports
    .flatMap(({ evidence }) => Object.values(evidence))
    .filter(({ result }) => result === 'skipped');
  const passed = reports.filter(({ result }) => result === 'passed');
  const unseen =
    skipped.length > 0 ? ` ${skipped.length} checks could not be made from outside, and were skipped.` : '';
  print(['bold', `${passed.length} of ${reports.length} drills passed.${unseen}`]);
}
