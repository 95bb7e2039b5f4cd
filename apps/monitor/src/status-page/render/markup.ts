/** Text that is markup already. */
export class Markup {
  constructor(readonly text: string) {}
}

type Part = string | number | Markup | false | undefined | readonly Part[];

/** Builds HTML or XML. Whatever is put into it stays text, unless it is `Markup` itself. */
export function markup(literals: TemplateStringsArray, ...parts: Part[]): Markup {
  return new Markup(
    literals.map((literal, index) => literal.replaceAll(/\n\s*/g, '\n') + write(parts[index])).join(''),
  );
}

function write(part: Part): string {
  if (part === false || part === undefined) return '';
  if (part instanceof Markup) return part.text;
  if (typeof part === 'object') return part.map(write).join('');
  return (
    String(part)
      // XML has no way to write these, and one of them would make the whole feed unreadable.
      .replaceAll(/[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu, '\uFFFD')
      .replaceAll(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
  );
}
