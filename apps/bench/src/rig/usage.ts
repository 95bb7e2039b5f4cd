import { readdirSync, readFileSync } from 'node:fs';

export interface Watched {
  name: string;
  pid?: number;
}

// Linux reports CPU time in hundredths of a second, whatever the kernel's own tick.
const TICK_MS = 10;

/** Starts counting. The function that it returns gives each one's CPU time since, with that of its descendants. */
export function watchCpu(watched: Watched[]): () => Map<string, number> {
  const before = readProcesses();
  const ownBefore = process.cpuUsage();
  return () => {
    const after = readProcesses();
    const own = process.cpuUsage(ownBefore);
    const spentMs = new Map(watched.map(({ name, pid }) => [name, treeMs(after, pid) - treeMs(before, pid)]));
    return spentMs.set('load and consumers', (own.user + own.system) / 1000);
  };
}

/** `VmRSS` is resident memory now, and `VmHWM` the most that it has ever been. */
export function memoryMb({ pid }: Watched, field: 'VmRSS' | 'VmHWM'): number {
  const kibibytes = new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}

interface ProcessTimes {
  pid: number;
  parent: number;
  cpuMs: number;
}

function treeMs(all: ProcessTimes[], pid?: number): number {
  const ownMs = all.find((it) => it.pid === pid)?.cpuMs ?? NaN;
  return all.filter(({ parent }) => parent === pid).reduce((sum, child) => sum + treeMs(all, child.pid), ownMs);
}

function readProcesses(): ProcessTimes[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      let stat: string;
      try {
        stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      } catch {
        // It has ended since the listing.
        return [];
      }
      // See proc(5). Its own user and system time are followed by those of the children that it has reaped.
      const fields = stat
        .slice(stat.lastIndexOf(')') + 2)
        .split(' ')
        .map(Number);
      const ticks = fields.slice(11, 15).reduce((sum, count) => sum + count);
      return { pid: Number(pid), parent: fields[1] ?? 0, cpuMs: ticks * TICK_MS };
    });
}
