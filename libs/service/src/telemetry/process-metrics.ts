import { monitorEventLoopDelay } from 'node:perf_hooks';
import type { Telemetry } from './telemetry';

// Node's default of 10 ms would wake an idle process a hundred times a second.
const DELAY_SAMPLE_MS = 200;
const DELAY_WINDOW_MS = 60_000;

/** Returns the function that stops measuring. */
export function observeProcess(telemetry: Telemetry): () => void {
  const gauge = (name: string, help: string, observe: () => number): void =>
    telemetry.gauge(`waybill_process_${name}`, help, observe);
  const total = (name: string, description: string, observe: () => number): void =>
    telemetry.meter
      .createObservableCounter(`waybill_process_${name}`, { description })
      .addCallback((result) => result.observe(observe()));

  gauge('start_time_seconds', 'When the process started, since the epoch.', () => performance.timeOrigin / 1000);
  gauge('resident_memory_bytes', 'Resident memory.', () => process.memoryUsage.rss());
  gauge('heap_used_bytes', 'JavaScript heap in use.', () => process.memoryUsage().heapUsed);
  gauge('external_memory_bytes', 'Memory of buffers, payloads among them.', () => process.memoryUsage().external);
  total('cpu_seconds_total', 'User and system CPU time.', () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  });
  total(
    'event_loop_busy_seconds_total',
    'Time that the event loop was not idle. Its rate is the utilization.',
    () => performance.eventLoopUtilization().active / 1000,
  );

  const delay = monitorEventLoopDelay({ resolution: DELAY_SAMPLE_MS });
  let previousMaxNs = 0;
  const window = setInterval(() => {
    previousMaxNs = delay.max;
    delay.reset();
  }, DELAY_WINDOW_MS).unref();
  delay.enable();
  gauge('event_loop_delay_max_seconds', 'The longest sampled delay of the event loop in the last minute or two.', () =>
    Math.max(Math.max(previousMaxNs, delay.max) / 1e9 - DELAY_SAMPLE_MS / 1000, 0),
  );

  return () => {
    clearInterval(window);
    delay.disable();
  };
}
