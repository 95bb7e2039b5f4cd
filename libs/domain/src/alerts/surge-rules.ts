import { DAY_MS, MINUTE_MS } from '../time';
import type { Standing, Trouble } from './alert';
import { countInWords, durationInWords } from './wording';

/** How far back "recent" goes. */
export const SURGE_WINDOW_MS = 10 * MINUTE_MS;

const TIMES_USUAL = 3;
const FEWEST_REJECTIONS = 10;
const FEWEST_DEAD_LETTERS = 5;
const FEWEST_ATTEMPTS = 20;
const LATELY = `in ${durationInWords(SURGE_WINDOW_MS)}`;

/** A count within the window, and in the day before it. */
export interface Tally {
  recent: number;
  dayBefore: number;
}

export function authRejections(name: string, rejections: Tally, standing: Standing): Trouble | undefined {
  const summary = `${name} refused ${countInWords(rejections.recent, 'request')} ${LATELY} for a bad or stale signature. Check its secret.`;
  return surge(rejections, FEWEST_REJECTIONS, summary, standing);
}

export function deadLetters(name: string, letters: Tally, standing: Standing): Trouble | undefined {
  const summary = `${name} gained ${countInWords(letters.recent, 'dead letter')} ${LATELY}.`;
  return surge(letters, FEWEST_DEAD_LETTERS, summary, standing);
}

export interface ErrorFacts {
  attempts: Tally;
  failures: Tally;
  /** A stated objective, which takes the place of what is usual. */
  maxErrorPercent?: number;
}

/** Without an objective: at least half of the attempts fail, and 25 points more than usual. */
export function errorRate(name: string, facts: ErrorFacts, standing: Standing): Trouble | undefined {
  const { attempts, failures, maxErrorPercent } = facts;
  if (attempts.recent < (standing ? 1 : FEWEST_ATTEMPTS)) return undefined;

  const baseline = standing?.baseline ?? (100 * failures.dayBefore) / Math.max(attempts.dayBefore, 1);
  const limit = maxErrorPercent ?? Math.min(Math.max(50, baseline + 25), 90);
  const percent = (100 * failures.recent) / attempts.recent;
  if (percent <= (standing ? limit * 0.8 : limit)) return undefined;
  const failed = `${Math.round(percent)}% of ${countInWords(attempts.recent, 'attempt')} failed ${LATELY}`;
  return { summary: `${name}: ${failed}, against a limit of ${Math.round(limit)}%.`, baseline };
}

function surge({ recent, dayBefore }: Tally, fewest: number, summary: string, standing: Standing): Trouble | undefined {
  const baseline = standing?.baseline ?? (dayBefore * SURGE_WINDOW_MS) / DAY_MS;
  const level = Math.max(fewest, TIMES_USUAL * baseline);
  return recent >= (standing ? level / 2 : level) ? { summary, baseline } : undefined;
}
