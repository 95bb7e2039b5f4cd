export interface ApiResponse<Body> {
  status: number;
  headers: Headers;
  /** Parsed where the response is JSON, and otherwise its text. */
  body: Body;
  text: string;
  bytes: Buffer;
}

type HeaderValues = Record<string, string>;
type Json = Record<string, unknown>;
type Read = <Body = Json>(path: string, headers?: HeaderValues) => Promise<ApiResponse<Body>>;
/** A string or Buffer is sent as it is, and anything else as JSON. The content type is JSON unless given. */
type Write = <Body = Json>(path: string, body?: unknown, headers?: HeaderValues) => Promise<ApiResponse<Body>>;

export interface Api {
  get: Read;
  post: Write;
  put: Write;
  patch: Write;
  delete: Write;
}

/** Plain HTTP calls to Waybill. No status makes them throw. */
export function api(url: string, key?: string): Api {
  const write =
    (method: string): Write =>
    async <Body>(path: string, body?: unknown, headers: HeaderValues = {}) => {
      const sent = new Headers(headers);
      if (key !== undefined && !sent.has('authorization')) sent.set('authorization', `Bearer ${key}`);
      if (body !== undefined && !sent.has('content-type')) sent.set('content-type', 'application/json');
      const payload = typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body);
      return read<Body>(await fetch(url + path, { method, headers: sent, body: payload, redirect: 'manual' }));
    };
  return {
    get: (path, headers) => write('GET')(path, undefined, headers),
    post: write('POST'),
    put: write('PUT'),
    patch: write('PATCH'),
    delete: write('DELETE'),
  };
}

async function read<Body>(response: Response): Promise<ApiResponse<Body>> {
  const { status, headers } = response;
  const bytes = Buffer.from(await response.arrayBuffer());
  const text = bytes.toString();
  const isJson = text !== '' && /[/+]json(;|$)/.test(headers.get('content-type') ?? '');
  let body: Body | undefined;
  return {
    status,
    headers,
    text,
    bytes,
    // Parsed when asked for, since a payload that is fetched back may not be what its type claims.
    get body(): Body {
      return (body ??= (isJson ? JSON.parse(text) : text) as Body);
    },
  };
}
