import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Server } from 'node:net';

export const LOOPBACK = '127.0.0.1';

export async function listenOnLoopback(server: Server, port = 0): Promise<number> {
  await once(server.listen({ host: LOOPBACK, port, backlog: 4096 }), 'listening');
  return (server.address() as AddressInfo).port;
}

export function closeServer(server: Server): Promise<void> {
  return new Promise((resolve) => server.close(() => resolve()));
}

/** A port on which nothing listens, for a program that must be told its port. */
export async function freePort(): Promise<number> {
  const server = createServer();
  const port = await listenOnLoopback(server);
  await closeServer(server);
  return port;
}

/** Rejects unless something accepts connections on the port. */
export async function isListening(port: number): Promise<true> {
  const socket = connect(port, LOOPBACK);
  await once(socket, 'connect');
  socket.destroy();
  return true;
}
