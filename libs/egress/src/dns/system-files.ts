import { existsSync, readFileSync } from 'node:fs';
import { isIP } from 'node:net';

export interface SystemFiles {
  hosts: string;
  resolvConf: string;
}

/** What the system's own resolver knows, and Node's DNS client does not apply. */
export interface LocalNames {
  hosts: Map<string, string[]>;
  searchDomains: string[];
  ndots: number;
}

export const SYSTEM_FILES: SystemFiles = { hosts: '/etc/hosts', resolvConf: '/etc/resolv.conf' };

export function readLocalNames(files: SystemFiles): LocalNames {
  const names: LocalNames = { hosts: new Map(), searchDomains: [], ndots: 1 };
  for (const [address = '', ...aliases] of wordsByLine(files.hosts)) {
    if (!isIP(address)) continue;
    for (const alias of aliases) names.hosts.set(alias, [...(names.hosts.get(alias) ?? []), address]);
  }
  for (const [keyword, ...values] of wordsByLine(files.resolvConf)) {
    if (keyword === 'search' || keyword === 'domain') names.searchDomains = values.filter((each) => each !== '.');
    const ndots = keyword === 'options' && /\bndots:(\d+)/.exec(values.join(' '));
    if (ndots) names.ndots = Number(ndots[1]);
  }
  return names;
}

/** The full names to ask for, in the order of resolv.conf(5). */
export function searchOrder(hostname: string, { searchDomains, ndots }: LocalNames): string[] {
  if (hostname.endsWith('.')) return [hostname];
  const searched = searchDomains.map((domain) => `${hostname}.${domain}`);
  return hostname.split('.').length > ndots ? [hostname, ...searched] : [...searched, hostname];
}

function wordsByLine(file: string): string[][] {
  const text = existsSync(file) ? readFileSync(file, 'utf8').toLowerCase() : '';
  return text.split('\n').map((line) =>
    line
      .replace(/[#;].*/, '')
      .trim()
      .split(/\s+/),
  );
}
