/** Fewer bytes than this give nothing away, and match by chance. */
const SHORTEST_FRAGMENT = 4;

/**
 * Overwrites each secret with `*`, in a copy, and leaves every other byte as it was. Where the bytes were `cut` short,
 * the start of a secret at their end goes too.
 */
export function scrub(bytes: Buffer, secrets: readonly string[], { cut = false }: { cut?: boolean } = {}): Buffer {
  let clean = bytes;
  const hide = (from: number, to: number): void => {
    if (clean === bytes) clean = Buffer.from(bytes);
    clean.fill('*', from, to);
  };
  for (const secret of secrets) {
    if (!secret || (!cut && secret.length > bytes.length)) continue;
    const needle = Buffer.from(secret);
    for (let at = bytes.indexOf(needle); at !== -1; at = bytes.indexOf(needle, at + 1)) hide(at, at + needle.length);
    const fragmentAt = cut ? findFragment(bytes, needle) : -1;
    if (fragmentAt !== -1) hide(fragmentAt, bytes.length);
  }
  return clean;
}

/** Where the longest end of `bytes` starts that is a beginning of `needle`, or -1. */
function findFragment(bytes: Buffer, needle: Buffer): number {
  const start = needle.subarray(0, SHORTEST_FRAGMENT);
  let at = bytes.indexOf(start, Math.max(0, bytes.length - needle.length));
  while (at !== -1 && !bytes.subarray(at).equals(needle.subarray(0, bytes.length - at)))
    at = bytes.indexOf(start, at + 1);
  return at;
}
