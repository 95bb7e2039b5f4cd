import { createServer } from 'node:net';
import { listenOnLoopback, onCleanUp } from '@waybill/testing';
import { Egress } from './egress';
import { prepareTarget } from './sending/target';

export function openEgress(options = {}) {
  const egress = new Egress(options);
  onCleanUp(() => egress.onApplicationShutdown());
  const send = (url, spec = {}, request = {}) =>
    egress.send({ target: prepareTarget({ url, reach: 'private', ...spec }), body: Buffer.from('{}'), ...request });
  return { egress, send };
}

/** Listens until the spec file ends, and keeps every socket that it accepted. */
export async function serve(server, scheme = 'http') {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => undefined)));
  const port = await listenOnLoopback(server);
  onCleanUp(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { url: `${scheme}://127.0.0.1:${port}`, port, sockets };
}

/** Answers each connection's first bytes in any way at all. */
export function serveRaw(answer) {
  return serve(createServer((socket) => socket.once('data', () => answer(socket))));
}

export function drip(socket, text) {
  const timer = setInterval(() => socket.write(text), 20);
  socket.on('close', () => clearInterval(timer));
}
