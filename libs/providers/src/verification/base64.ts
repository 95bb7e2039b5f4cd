/** Undefined unless the text is exactly base64: `Buffer.from` alone skips whatever it does not understand. */
export function fromBase64(text: string): Buffer | undefined {
  const bytes = Buffer.from(text, 'base64');
  const canonical = bytes.toString('base64');
  return text === canonical || text === canonical.replaceAll('=', '') ? bytes : undefined;
}
