// A program: a TCP proxy that holds what clients send for DELAY_MS, and prints the mean hold when it is stopped.
import { connect, createServer, type Socket } from 'node:net';

const HOST = '127.0.0.1';
const delayMs = Number(process.env.DELAY_MS);
const held: { chunk: Buffer; to: Socket; sinceMs: number }[] = [];
const total = { chunks: 0, heldMs: 0 };
const sleeper = new Int32Array(new SharedArrayBuffer(4));

function hold(chunk: Buffer, to: Socket): void {
  if (held.push({ chunk, to, sinceMs: performance.now() }) === 1) setTimeout(release, delayMs);
}

// Timers count whole milliseconds, and so may fire most of one early. The rest is slept, which takes no CPU.
function release(): void {
  for (const { chunk, to, sinceMs } of held.splice(0)) {
    const earlyMs = sinceMs + delayMs - performance.now();
    if (earlyMs > 0) Atomics.wait(sleeper, 0, 0, earlyMs);
    total.chunks += 1;
    total.heldMs += performance.now() - sinceMs;
    to.write(chunk);
  }
}

createServer({ noDelay: true }, (client) => {
  const server = connect({ host: HOST, port: Number(process.env.TARGET_PORT), noDelay: true });
  server.pipe(client);
  if (delayMs === 0) client.pipe(server);
  else client.on('data', (chunk) => hold(chunk, server));
  client.on('error', () => server.destroy()).on('close', () => server.end());
  server.on('error', () => client.destroy());
}).listen(Number(process.env.PORT), HOST);

process.on('SIGTERM', () => {
  console.log(total.chunks === 0 ? 0 : total.heldMs / total.chunks);
  process.exit(0);
});
