import { DAY_MS, MINUTE_MS } from '@waybill/domain';
import { asBoolean, asInteger, asOneOf, asText, asUrl } from '../settings/kinds';
import { Setting } from '../settings/setting';

type Protocol = 'http/protobuf' | 'http/json' | 'grpc';

const asProtocol = asOneOf('http/protobuf', 'http/json', 'grpc');
const asEndpoint = asUrl('http', 'https');
const asExporter = asOneOf('otlp', 'none');

/** Those that decide what is loaded. The SDK reads the other OTEL_* variables (headers, sampler, limits) itself. */
export class OtlpSettings {
  @Setting('OTEL_EXPORTER_OTLP_ENDPOINT', 'The collector for traces and metrics. Unset, none are exported.', asEndpoint)
  readonly endpoint?: string;

  @Setting('OTEL_EXPORTER_OTLP_TRACES_ENDPOINT', 'The whole URL for traces, where it differs.', asEndpoint)
  readonly tracesEndpoint?: string;

  @Setting('OTEL_EXPORTER_OTLP_METRICS_ENDPOINT', 'The whole URL for metrics, where it differs.', asEndpoint)
  readonly metricsEndpoint?: string;

  @Setting('OTEL_EXPORTER_OTLP_PROTOCOL', 'How to talk to the collector.', asProtocol)
  readonly protocol: Protocol = 'http/protobuf';

  @Setting('OTEL_EXPORTER_OTLP_TRACES_PROTOCOL', 'The protocol for traces, where it differs.', asProtocol)
  readonly tracesProtocol?: Protocol;

  @Setting('OTEL_EXPORTER_OTLP_METRICS_PROTOCOL', 'The protocol for metrics, where it differs.', asProtocol)
  readonly metricsProtocol?: Protocol;

  @Setting('OTEL_TRACES_EXPORTER', '`none` exports no traces.', asExporter)
  readonly tracesExporter: string = 'otlp';

  @Setting(
    'OTEL_METRICS_EXPORTER',
    '`none` and `prometheus` leave metrics to `/metrics`.',
    asOneOf('otlp', 'prometheus', 'none'),
  )
  readonly metricsExporter: string = 'otlp';

  @Setting('OTEL_METRIC_EXPORT_INTERVAL', 'Milliseconds between exports of metrics.', asInteger(1, DAY_MS))
  readonly metricIntervalMs: number = MINUTE_MS;

  @Setting('OTEL_SERVICE_NAME', 'The name in traces.', asText(), '`waybill`, or `waybill-SERVICE` for one alone')
  readonly serviceName?: string;

  @Setting('OTEL_SDK_DISABLED', 'Turns all export off. `/metrics` still works.', asBoolean())
  readonly disabled: boolean = false;

  targetOf(signal: 'traces' | 'metrics'): { url: string; protocol: Protocol } | undefined {
    if (this.disabled || this[`${signal}Exporter`] !== 'otlp') return undefined;
    const protocol = this[`${signal}Protocol`] ?? this.protocol;
    const shared = protocol === 'grpc' ? this.endpoint : this.endpoint?.replace(/\/?$/, `/v1/${signal}`);
    const url = this[`${signal}Endpoint`] ?? shared;
    return url === undefined ? undefined : { url, protocol };
  }
}
