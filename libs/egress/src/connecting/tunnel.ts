import { request } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { basicCredentials } from '../request/url';
import { codeOf, Failure } from '../sending/failure';

/** Asks for an address and not a name, so that the proxy's own look-up cannot get round the guard. */
export function openTunnel(socket: Socket, proxy: URL, to: { address: string; port: number }): Promise<Socket> {
  const authority = `${isIPv6(to.address) ? `[${to.address}]` : to.address}:${to.port}`;
  const credentials = basicCredentials(proxy);
  const headers = { host: authority, ...(credentials && { 'proxy-authorization': `Basic ${credentials}` }) };
  return new Promise((resolve, reject) => {
    request({ method: 'CONNECT', path: authority, headers, createConnection: () => socket })
      .on('connect', ({ statusCode = 0 }) => {
        if (statusCode >= 200 && statusCode < 300) return resolve(socket);
        socket.destroy();
        reject(refusal(statusCode));
      })
      .on('error', (error) => {
        const broken = new Failure('unknown', `Waybill's proxy broke off (${codeOf(error)}).`, true);
        reject(error instanceof Failure ? error : broken);
      })
      .end();
  });
}

function refusal(status: number): Failure {
  if (status === 403) return new Failure('address_blocked', "Waybill's proxy does not allow this address and port.");
  if (status === 504) return new Failure('timeout', "Waybill's proxy timed out connecting to the endpoint.");
  if (status >= 500) return new Failure('conn_reset', `Waybill's proxy could not connect to the endpoint (${status}).`);
  return new Failure('unknown', `Waybill's proxy answered ${status}. Check WAYBILL_EGRESS_PROXY.`, true);
}
