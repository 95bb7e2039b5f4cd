import { randomBytes } from 'node:crypto';

/** Values that must turn up nowhere, each under the name of the place where it was planted. */
export class Canaries {
  private readonly planted = new Map<string, string>();

  plant(place: string, value = `c${randomBytes(16).toString('hex')}`) {
    this.planted.set(value, place);
    return value;
  }

  /** A signing secret, whose key is looked for both as written and decoded. */
  plantSecret(place: string) {
    return `whsec_${this.plant(place, Buffer.from(this.plant(`${place}, decoded`)).toString('base64'))}`;
  }

  /** The places whose canaries are in the text: plain, in base64, or either in hex, as pg_dump writes bytea. */
  foundIn(text: string) {
    const isThere = (spelling: string) =>
      text.includes(spelling) || text.includes(Buffer.from(spelling).toString('hex'));
    return [...this.planted].filter(([value]) => [value, ...inBase64(value)].some(isThere)).map(([, place]) => place);
  }
}

/** At each of the three alignments, less the ends, which depend on the neighbours. */
function inBase64(value: string) {
  return [0, 1, 2].map((offset) => Buffer.from(value.slice(offset)).toString('base64').slice(0, -4));
}
