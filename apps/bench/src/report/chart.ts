import { formatNumber } from './statistics';
import type { Summary } from './summary';

const WIDTH = 860;
const ROW = 26;
const BARS = { left: 320, width: 460 };

/** For each scenario, a bar for each trial's median, with a line from its lowest round to its highest. */
export function toSvg(summaries: Summary[]): string {
  const rows = summaries.flatMap(({ name, headline, trials }) => {
    const bars = trials.flatMap((trial) => {
      const spread = trial.figures[headline];
      return spread ? { ...trial, ...spread } : [];
    });
    const scale = BARS.width / (Math.max(...bars.map(({ max }) => max)) || 1);
    const x = (value: number): number => Math.round(BARS.left + value * scale);
    return [
      `<text x="16" y="18" font-weight="bold">${name}: ${headline}</text>`,
      ...bars.map(
        ({ name, pipeline, median, min, max }) =>
          `<text x="${BARS.left - 10}" y="16" text-anchor="end">${name}</text>` +
          `<rect x="${BARS.left}" y="2" width="${x(median) - BARS.left}" height="20" fill="${pipeline === 'waybill' ? '#3b82f6' : '#b6bec9'}"/>` +
          `<path d="M${x(min)} 12H${x(max)}" stroke="#111827" stroke-width="2"/>` +
          `<text x="${x(max) + 8}" y="16">${formatNumber(median)}</text>`,
      ),
      '',
    ];
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${rows.length * ROW}" font-family="sans-serif" font-size="13" fill="#111827">`,
    '<title>Benchmark results: medians, with the range of the rounds</title>',
    '<rect width="100%" height="100%" fill="#fff"/>',
    ...rows.map((row, index) => `<g transform="translate(0 ${8 + index * ROW})">${row}</g>`),
    '</svg>\n',
  ].join('\n');
}
