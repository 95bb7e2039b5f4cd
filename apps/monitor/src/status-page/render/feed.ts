import { createHash } from 'node:crypto';
import type { PublicIncident, Status } from '../status';
import { momentInWords, STATE_NAMES } from './format';
import { markup, type Markup } from './markup';

interface Entry {
  id: string;
  at: string;
  title: string;
  text: string;
  incidentId: string;
}

/** Atom (RFC 4287). Each opening, note and resolution is an entry, since readers announce only new entries. */
export function renderFeed({ incidents, updatedAt }: Status, title: string): string {
  const entries = incidents.flatMap(entriesOf).sort((a, b) => b.at.localeCompare(a.at));
  return markup`<?xml version="1.0" encoding="utf-8"?>
    <feed xmlns="http://www.w3.org/2005/Atom">
    <id>urn:waybill:status:${createHash('sha256').update(title).digest('hex').slice(0, 32)}</id>
    <title>${title}</title>
    <updated>${entries[0]?.at ?? updatedAt}</updated>
    <author><name>${title}</name></author>
    <link rel="self" href="feed.xml"/>
    <link rel="alternate" type="text/html" href="index.html"/>
    ${entries.map(renderEntry)}</feed>
  `.text;
}

function entriesOf({ id, severity, title, openedAt, resolvedAt, notes }: PublicIncident): Entry[] {
  const opening = {
    id: `${id}:opened`,
    at: openedAt,
    title: `${STATE_NAMES[severity]}: ${title}`,
    text: `${title}, since ${momentInWords(openedAt)}.`,
  };
  const resolution = resolvedAt && {
    id: `${id}:resolved`,
    at: resolvedAt,
    title: `Resolved: ${title}`,
    text: `This lasted from ${momentInWords(openedAt)} to ${momentInWords(resolvedAt)}.`,
  };
  const updates = notes.map((note) => ({ ...note, title: `Update: ${title}` }));
  return [...(resolution ? [resolution] : []), ...updates, opening].map((entry) => ({ ...entry, incidentId: id }));
}

function renderEntry({ id, at, title, text, incidentId }: Entry): Markup {
  return markup`<entry>
    <id>urn:waybill:${id}</id>
    <title>${title}</title>
    <updated>${at}</updated>
    <link rel="alternate" type="text/html" href="index.html#${incidentId}"/>
    <content type="text">${text}</content>
    </entry>
  `;
}
