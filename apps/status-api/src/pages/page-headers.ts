/** The pages show what strangers wrote, so they may run, load and call nothing but Waybill's own. */
export function pageHeaders(frameAncestors: string[]): Record<string, string> {
  return {
    'content-security-policy': [
      "default-src 'none'",
      "script-src 'self'",
      "style-src 'self'",
      "img-src 'self'",
      "font-src 'self'",
      "connect-src 'self'",
      "base-uri 'none'",
      "form-action 'none'",
      `frame-ancestors ${frameAncestors.join(' ') || "'none'"}`,
    ].join('; '),
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    // A page names the hashed files of one build, so a kept one would break at the next.
    'cache-control': 'no-store',
  };
}
