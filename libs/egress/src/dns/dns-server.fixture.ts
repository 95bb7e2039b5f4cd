import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { onCleanUp } from '@waybill/testing';
import { parse } from 'ipaddr.js';

const TYPES = { 1: 'ipv4', 28: 'ipv6' };

/** `answer(name, family)` gives addresses, undefined for no such name, or 'hang'. */
export async function startDnsServer(answer) {
  const socket = createSocket('udp4');
  const asked = [];
  socket.on('message', (query, from) => {
    const labels = [];
    let at = 12;
    for (; query[at] > 0; at += query[at] + 1) labels.push(query.toString('latin1', at + 1, at + 1 + query[at]));
    const [name, type] = [labels.join('.').toLowerCase(), query.readUInt16BE(at + 1)];
    if (TYPES[type] === 'ipv4') asked.push(name);
    const addresses = answer(name, TYPES[type]);
    if (addresses === 'hang') return;
    const records = (addresses ?? [])
      .map((address) => parse(address))
      .filter((address) => address.kind() === TYPES[type])
      .map((address) => address.toByteArray())
      .map((bytes) => Buffer.from([0xc0, 12, 0, type, 0, 1, 0, 0, 0, 0, 0, bytes.length, ...bytes]));
    const header = Buffer.from([
      query[0],
      query[1],
      0x81,
      addresses ? 0x80 : 0x83,
      0,
      1,
      0,
      records.length,
      0,
      0,
      0,
      0,
    ]);
    socket.send(Buffer.concat([header, query.subarray(12, at + 5), ...records]), from.port, from.address);
  });
  await once(socket.bind(0, '127.0.0.1'), 'listening');
  onCleanUp(() => void socket.close());
  return { address: `127.0.0.1:${socket.address().port}`, asked };
}
