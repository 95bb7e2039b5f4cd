import type { Target } from '../sending/target';
import { Connection, type ConnectionOwner } from './connection';
import type { Dialer } from './dialer';

const MAX_IDLE_CONNECTIONS = 2000;

/**
 * The idle connections. A request never queues here: the lanes already limit how many are in flight.
 * undici's own pool scans an origin's busy connections on each request, and has one connect timeout for them all.
 */
export class ConnectionPool implements ConnectionOwner {
  private readonly idle = new Map<string, Connection[]>();
  private idleCount = 0;
  private closed = false;

  constructor(private readonly dialer: Dialer) {}

  /** The most recently used, which is the least likely to have gone stale. */
  take(target: Target): Connection {
    const stack = this.idle.get(target.poolKey);
    const connection = stack?.pop();
    if (!connection) return new Connection(target, this.dialer, this);
    if (stack?.length === 0) this.idle.delete(target.poolKey);
    this.idleCount--;
    return connection.reuse(target);
  }

  onReleased(connection: Connection): void {
    if (this.closed || this.idleCount >= MAX_IDLE_CONNECTIONS) return connection.destroy();
    const stack = this.idle.get(connection.poolKey);
    if (stack) stack.push(connection);
    else this.idle.set(connection.poolKey, [connection]);
    this.idleCount++;
  }

  onLostWhileIdle(connection: Connection): void {
    const rest = this.idle.get(connection.poolKey)?.filter((other) => other !== connection);
    if (rest?.length) this.idle.set(connection.poolKey, rest);
    else this.idle.delete(connection.poolKey);
    this.idleCount--;
    connection.destroy();
  }

  close(): void {
    this.closed = true;
    for (const connection of [...this.idle.values()].flat()) connection.destroy();
    this.idle.clear();
  }
}
