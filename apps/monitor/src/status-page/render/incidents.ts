import { durationInWords } from '@waybill/domain';
import type { PublicIncident } from '../status';
import { STATE_NAMES, time } from './format';
import { markup, type Markup } from './markup';

/** What is left of the page's 30 KB. One note of the greatest length always fits. */
const BUDGET_BYTES = 14_000;

/** The newest incidents and notes, as many as fit. The feed has the rest. */
export function renderIncidents(incidents: PublicIncident[], feedUrl: string): Markup {
  if (incidents.length === 0) return markup`<p class="card quiet">No incidents in the last 30 days.</p>`;

  let roomBytes = BUDGET_BYTES;
  const fits = ({ text }: Markup): boolean => (roomBytes -= Buffer.byteLength(text)) >= 0;
  const shown = incidents.flatMap((incident) => {
    if (!fits(article(incident, []))) return [];
    const notes = incident.notes.map(({ at, text }) => markup`<li><p>${text}</p>${time(at)}</li>`);
    return article(incident, notes.filter(fits));
  });
  return markup`${shown}${roomBytes < 0 && markup`<p class="quiet">Earlier entries are in <a href="${feedUrl}">the feed</a>.</p>`}`;
}

function article({ id, severity, title, openedAt, resolvedAt }: PublicIncident, notes: Markup[]): Markup {
  const lasted = resolvedAt && durationInWords(Date.parse(resolvedAt) - Date.parse(openedAt));
  return markup`<article class="card" id="${id}">
    <header><h3>${title}</h3><span class="pill ${lasted ? 'unknown' : severity}">${lasted ? 'Resolved' : 'Ongoing'}</span></header>
    <p class="quiet">${STATE_NAMES[severity]} ${lasted ? `for ${lasted}, from` : 'since'} ${time(openedAt)}</p>
    ${notes.length > 0 && markup`<ol>${notes}</ol>`}
  </article>`;
}
