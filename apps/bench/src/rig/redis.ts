import { findProgram, freePort, isListening, LOOPBACK, ManagedProcess, onCleanUp, tempFolder } from '@waybill/testing';

// It syncs each write before answering, and never evicts, which BullMQ's guide to production requires.
const SETTINGS = { appendonly: 'yes', appendfsync: 'always', save: '', 'maxmemory-policy': 'noeviction' };

/** An empty Redis for one run. */
export async function startRedis(): Promise<{ port: number; pid?: number }> {
  const port = await freePort();
  const settings = { ...SETTINGS, bind: LOOPBACK, port: String(port), dir: tempFolder() };
  const redis = new ManagedProcess(
    findProgram('redis-server'),
    Object.entries(settings).flatMap(([name, value]) => [`--${name}`, value]),
  );
  onCleanUp(() => redis.stop());
  await redis.launchUntil(() => isListening(port));
  return { port, pid: redis.pid };
}
