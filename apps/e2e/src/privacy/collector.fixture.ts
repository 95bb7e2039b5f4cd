import { startConsumer } from '@waybill/testing';

interface Attribute {
  key: string;
  value: { stringValue?: string; intValue?: number | string };
}

interface Span {
  name: string;
  traceId: string;
  spanId: string;
  parentSpanId?: string;
  attributes: Attribute[];
}

interface TraceExport {
  resourceSpans: { resource: { attributes: Attribute[] }; scopeSpans: { spans: Span[] }[] }[];
}

const valuesOf = (attributes: Attribute[]) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, String(value.stringValue ?? value.intValue)]));

/** An OTLP receiver, and the settings that make Waybill export to it promptly. */
export async function startCollector() {
  const server = await startConsumer(() => ({ headers: { 'content-type': 'application/json' }, body: '{}' }));
  const exportsTo = (path: string) => server.requests.filter(({ url }) => url === path).map(({ body }) => String(body));
  return {
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: server.url,
      OTEL_EXPORTER_OTLP_PROTOCOL: 'http/json',
      OTEL_BSP_SCHEDULE_DELAY: '100',
    },
    exportsTo,
    spansOf: (traceId: string) =>
      exportsTo('/v1/traces')
        .flatMap((text) => (JSON.parse(text) as TraceExport).resourceSpans)
        .flatMap(({ resource, scopeSpans }) =>
          scopeSpans
            .flatMap(({ spans }) => spans.filter((span) => span.traceId === traceId))
            .map((span) => ({ ...span, attributes: valuesOf([...resource.attributes, ...span.attributes]) })),
        ),
  };
}
