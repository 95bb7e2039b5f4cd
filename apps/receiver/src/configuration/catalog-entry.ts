import { compileSchema, Problem } from '@waybill/domain';
import type { EventTypeVersion, LazyPayload, SchemaCheck, Violation } from '@waybill/domain';

export interface Conformance {
  version: string | null;
  violation?: Violation;
}

/** One type of the event catalog. Its schemas are compiled at their first use. */
export class CatalogEntry {
  private readonly newestFirst: (EventTypeVersion & { check?: SchemaCheck })[];

  constructor(
    readonly maskedPaths: string[],
    versions: EventTypeVersion[],
  ) {
    this.newestFirst = [...versions].reverse();
  }

  /** An event that names no version takes the newest that it fits, so that adding a version breaks no publisher. */
  conformance(version: string | null, payload: LazyPayload): Conformance {
    if (this.newestFirst.length === 0) return { version };
    const candidates = this.newestFirst.filter((candidate) => version === null || candidate.version === version);
    if (candidates.length === 0) {
      const known = this.newestFirst.map((candidate) => candidate.version).join(', ');
      throw new Problem(422, 'unknown_version', `The catalog has only these versions of the type: ${known}.`);
    }

    let violation: Violation | undefined;
    let value: unknown;
    for (const candidate of candidates) {
      if (candidate.schema === undefined) return { version: candidate.version };
      candidate.check ??= compileSchema(candidate.schema);
      value ??= payload.json && JSON.parse(payload.json.bytes.toString());
      const found = value === undefined ? ofWholePayload('is not JSON') : run(candidate.check, value);
      if (!found) return { version: candidate.version };
      violation ??= found;
    }
    return { version: candidates[0]?.version ?? version, violation };
  }
}

function run(check: SchemaCheck, value: unknown): Violation | undefined {
  try {
    return check(value);
  } catch (error) {
    // A recursive schema follows the payload down, and the payload can be deeper than the stack.
    if (error instanceof RangeError) return ofWholePayload('is nested too deeply to check');
    throw error;
  }
}

function ofWholePayload(message: string): Violation {
  return { path: '', exactPath: '', message };
}
