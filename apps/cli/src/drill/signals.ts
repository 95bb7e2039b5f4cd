import { request } from '../connection/connect';
import type { Target } from '../connection/target';
import type { ExpectedAlert, ExpectedLine, MetricRise, Sighting } from './drill';
import type { Stage } from './stage';
import type { LogLine } from './throwaway';

/** The samples of the processes whose address is known. One that keeps its metrics to itself gives none. */
export async function scrape({ url, receiverUrl, key }: Target): Promise<string[]> {
  const pages = [...new Set([url, receiverUrl])].map(async (base) => {
    const response = await request(new Request(`${base}/metrics`, { headers: { authorization: `Bearer ${key}` } }));
    const text = await response.text();
    return response.ok ? text.split('\n') : [];
  });
  return (await Promise.all(pages)).flat();
}

export function sightMetric({ name, labels, by }: MetricRise, before: string[], now: string[]): Sighting {
  const pairs = Object.entries(labels).map(([label, value]) => `${label}="${value}"`);
  const total = (samples: string[]): number =>
    samples
      .filter((sample) => sample.startsWith(`${name}{`) && pairs.every((pair) => sample.includes(pair)))
      .reduce((sum, sample) => sum + Number.parseFloat(sample.slice(sample.lastIndexOf('}') + 1)), 0);
  const rise = total(now) - total(before);
  return { ok: rise >= by, seen: `${name}{${pairs.join(',')}} rose by ${rise}` };
}

export function sightLine({ where, fields }: ExpectedLine, log: readonly LogLine[]): Sighting {
  const line = log.find((candidate) => Object.entries(where).every(([name, value]) => candidate[name] === value));
  if (!line) return { ok: false, seen: `no line with ${JSON.stringify(where)}` };
  const names = [...Object.keys(where), ...fields].filter((name) => name !== 'msg');
  return {
    ok: fields.every((name) => line[name] !== undefined),
    seen: `"${String(line.msg)}" ${names.map((name) => `${name}=${String(line[name])}`).join(' ')}`,
  };
}

export async function sightAlert({ about, rule, state }: ExpectedAlert, stage: Stage): Promise<Sighting> {
  const alerts = await stage.alertsAbout(about);
  if (!rule) {
    const opened = alerts.map((alert) => alert.rule).join(', ');
    return { ok: !opened, seen: opened ? `${opened} opened, where none should` : 'none opened, and none should' };
  }
  const alert = alerts.find((candidate) => candidate.rule === rule);
  if (!alert) return { ok: false, seen: `${rule} did not open. Is a monitor running?` };
  const course = alert.state === 'resolved' ? 'opened and resolved' : 'opened';
  return { ok: alert.state === (state ?? alert.state), seen: `${rule} ${course}: ${alert.summary}` };
}
