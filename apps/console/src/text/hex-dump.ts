const BYTES_PER_LINE = 8;

export function hexDump(bytes: Uint8Array): string {
  const lines = [];
  for (let start = 0; start < bytes.length; start += BYTES_PER_LINE) {
    const line = [...bytes.subarray(start, start + BYTES_PER_LINE)];
    const hex = line.map((byte) => byte.toString(16).padStart(2, '0')).join(' ');
    const text = String.fromCharCode(...line).replace(/[^ -~]/g, '.');
    lines.push(`${start.toString(16).padStart(4, '0')}  ${hex.padEnd(BYTES_PER_LINE * 3)} ${text}`);
  }
  return lines.join('\n');
}
