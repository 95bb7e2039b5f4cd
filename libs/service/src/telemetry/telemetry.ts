import { type Meter, ProxyTracerProvider, type Tracer } from '@opentelemetry/api';
import { PrometheusSerializer } from '@opentelemetry/exporter-prometheus';
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { MeterProvider, MetricReader } from '@opentelemetry/sdk-metrics';
import { type Env, readSettings } from '../settings/setting';
import { InstrumentRegistry } from './instrument-registry';
import { Counter, Gauge, Histogram, LATENCY_SECONDS, type Point } from './instruments';
import { metricExportReaders, startTraceExport, type TraceExport } from './otlp';
import { OtlpSettings } from './otlp.settings';

const SCRAPE_TIMEOUT_MS = 2000;

class ScrapeReader extends MetricReader {
  protected async onForceFlush(): Promise<void> {}
  protected async onShutdown(): Promise<void> {}
}

/** The metrics and traces of one instance. Nothing is registered globally. */
export class Telemetry {
  /** The SDK's meter, for what is observed asynchronously. Its instruments sort and hash labels at every record. */
  readonly meter: Meter;
  readonly tracer: Tracer;
  /** False until a collector is set. Hot paths then skip making spans altogether. */
  readonly tracing: boolean;

  private constructor(
    private readonly registry: InstrumentRegistry,
    private readonly scrapeReader: MetricReader,
    private readonly meterProvider: MeterProvider,
    private readonly traceExport: TraceExport | undefined,
  ) {
    this.meter = meterProvider.getMeter('waybill');
    this.tracer = traceExport?.tracer ?? new ProxyTracerProvider().getTracer('waybill');
    this.tracing = traceExport !== undefined;
  }

  static async start(env: Env, { name, instanceId }: { name: string; instanceId: string }): Promise<Telemetry> {
    const settings = readSettings(OtlpSettings, env);
    const resource = defaultResource()
      .merge(resourceFromAttributes({ 'service.name': name, 'service.instance.id': instanceId }))
      .merge(detectResources({ detectors: [envDetector] }))
      .merge(resourceFromAttributes({ 'service.name': settings.serviceName }));
    const registry = new InstrumentRegistry();
    const scrapeReader = new ScrapeReader({ metricProducers: [registry] });
    const readers = [scrapeReader, ...(await metricExportReaders(settings, registry))];
    const traceExport = await startTraceExport(settings, resource);
    return new Telemetry(registry, scrapeReader, new MeterProvider({ resource, readers }), traceExport);
  }

  counter(name: string, help: string, labelNames: readonly string[] = []): Counter {
    return this.registry.register(name, help, new Counter(labelNames));
  }

  histogram(name: string, help: string, labelNames: readonly string[] = [], boundaries = LATENCY_SECONDS): Histogram {
    return this.registry.register(name, help, new Histogram(labelNames, boundaries));
  }

  gauge(name: string, help: string, observe: () => number | Point[]): void {
    this.registry.register(name, help, new Gauge(observe));
  }

  /** Prometheus text. An observation that fails or hangs is left out, and the rest is served. */
  async scrape(): Promise<string> {
    const { resourceMetrics } = await this.scrapeReader.collect({ timeoutMillis: SCRAPE_TIMEOUT_MS });
    const [withoutTargetInfo, withoutScopeLabels] = [true, true];
    const serializer = new PrometheusSerializer('', false, undefined, withoutTargetInfo, withoutScopeLabels);
    return serializer.serialize(resourceMetrics);
  }

  async shutdown(): Promise<void> {
    await Promise.all([this.meterProvider.shutdown(), this.traceExport?.shutdown()]);
  }
}
