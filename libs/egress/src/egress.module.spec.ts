import { createServer } from 'node:http';
import { startServices } from '@waybill/service';
import { LogCapture, testEnv } from '@waybill/testing';
import { Egress } from './egress';
import { serve } from './egress.fixture';
import { EgressModule } from './egress.module';
import { prepareTarget } from './sending/target';

it('takes its allowed networks and its proxy from the settings', async () => {
  const proxy = await serve(createServer().on('connect', (_, socket) => socket.end('HTTP/1.1 504 Timeout\r\n\r\n')));
  const env = await testEnv({
    AMQP_URL: undefined,
    WAYBILL_ALLOWED_NETWORKS: '127.0.0.1/32',
    WAYBILL_EGRESS_PROXY: proxy.url,
  });
  const modules = { receiver: class {}, 'delivery-worker': EgressModule, monitor: class {}, 'status-api': class {} };
  const { app, stop } = await startServices({ modules, env, logStream: new LogCapture() });
  try {
    const result = await app.get(Egress).send({ target: prepareTarget({ url: proxy.url, reach: 'public' }) });
    expect(result.errorDetail).toContain('proxy timed out');
  } finally {
    await stop();
  }
});
