import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import type { Compiled } from '../api/steps/compile.js';
import { Refusal } from '../base/diagnostic.js';
import { messageOf } from '../base/wording.js';
import { errorCode } from '../io/io-errors.js';
import type { Result } from '../snapshot/result.js';
import { HEARTBEAT_MS } from './api.js';
import { Builds } from './builds.js';
import { type Content, type Route, routesFor } from './routes.js';

const LOOPBACK = '127.0.0.1';

/** Another site can point its own name at loopback. Any port passes, so that a forwarded one works. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  Allow: 'GET, HEAD, POST',
  'Cache-Control': 'no-store',
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

const MAX_VALUES_BYTES = 8 * 1024 * 1024;

const BUILD_EVENT = 'data: build\n\n';
const HEARTBEAT_EVENT = 'data: alive\n\n';

interface PreviewOptions {
  /** The manifest's folder. */
  readonly folder: string;
  readonly port: number;
  /** Lets an editor frame the page, and a proxy pass it on under another host. */
  readonly isEmbedded: boolean;
}

function send(response: ServerResponse, status: number, { type, body }: Content): void {
  const content = { 'Content-Type': `${type}; charset=utf-8`, 'Content-Length': Buffer.byteLength(body) };
  response.writeHead(status, { ...HEADERS, ...content }).end(body);
}

function refuse(response: ServerResponse, status: number, reason: string): void {
  send(response, status, { type: 'text/plain', body: `${reason}\n` });
}

function portRefusal(error: unknown, port: number): Refusal {
  const causes: Record<string, string> = { EADDRINUSE: 'it is in use', EACCES: 'permission denied' };
  return new Refusal({
    code: 'io-error',
    message: `cannot serve the preview on port ${port}: ${causes[errorCode(error) ?? ''] ?? messageOf(error)}`,
    help: 'choose another with `--serve PORT`; `--serve 0` picks a free one',
  });
}

/** Serves the page, read-only and to this machine alone, and tells open pages of each build. */
export class PreviewServer {
  readonly #builds: Builds;
  readonly #routes: ReadonlyMap<string, Route>;
  readonly #pages = new Set<ServerResponse>();
  readonly #http = createServer((request, response) => this.#answer(request, response));

  /** What every path starts with, since any user of the machine can reach the port. */
  readonly #secretPath = `/${randomBytes(16).toString('hex')}`;
  readonly #isEmbedded: boolean;
  #heartbeat: NodeJS.Timeout | undefined;

  private constructor({ folder, isEmbedded }: PreviewOptions) {
    this.#isEmbedded = isEmbedded;
    this.#builds = new Builds(folder);
    this.#routes = routesFor(this.#builds);
  }

  static async start(options: PreviewOptions): Promise<PreviewServer> {
    const { port } = options;
    const server = new PreviewServer(options);
    try {
      await once(server.#http.listen(port, LOOPBACK), 'listening');
    } catch (error) {
      throw portRefusal(error, port);
    }
    // A suspended process keeps its connections open, so only silence can tell a page that it is gone.
    server.#heartbeat = setInterval(() => server.#tellPages(HEARTBEAT_EVENT), HEARTBEAT_MS).unref();
    return server;
  }

  get url(): string {
    const { address, port } = this.#http.address() as AddressInfo;
    return `http://${address}:${port}${this.#secretPath}/`;
  }

  show(result: Result, compilation: Compiled | undefined): void {
    this.#builds.record(result, compilation);
    this.#tellPages(BUILD_EVENT);
  }

  /** Names the git operation that holds the watcher back, or none once it is over. */
  showWaiting(operation: string | undefined): void {
    this.#builds.waitingFor = operation;
    this.#tellPages(BUILD_EVENT);
  }

  #tellPages(event: string): void {
    for (const page of this.#pages) page.write(event);
  }

  async close(): Promise<void> {
    clearInterval(this.#heartbeat);
    const closed = once(this.#http.close(), 'close');
    this.#http.closeAllConnections();
    await closed;
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    const { method, headers, url = '' } = request;
    const [fullPath = ''] = url.split('?', 1);
    const path = fullPath.startsWith(this.#secretPath) ? fullPath.slice(this.#secretPath.length) : '';
    const isTrusted = this.#isEmbedded && path !== '';
    const route = this.#routes.get(path);
    response.setHeader(
      'Content-Security-Policy',
      (isTrusted ? POLICY : [...POLICY, "frame-ancestors 'none'"]).join('; '),
    );
    if (!isTrusted && !LOOPBACK_HOST.test(headers.host ?? ''))
      refuse(response, 403, `Open the preview at ${LOOPBACK} or localhost.`);
    // Values can be too long for an address. Posting them changes nothing.
    else if (method !== 'GET' && method !== 'HEAD' && !(method === 'POST' && path === '/api/agent'))
      refuse(response, 405, 'The preview is read-only.');
    else if (!path)
      refuse(response, 404, 'Open the whole address that `promptc watch` printed. It is new for each run.');
    else if (path === '/events') this.#subscribe(request, response);
    else if (!route) refuse(response, 404, 'There is no such page.');
    else if (headers['transfer-encoding'] || Number(headers['content-length']) > MAX_VALUES_BYTES)
      refuse(response, 413, 'The values are over 8 MiB.');
    else {
      text(request)
        .then((body) => route(new URLSearchParams(url.slice(fullPath.length)), body))
        .then(
          (content) => send(response, 200, content),
          // A view that fails must not end the watch. The page shows the reason.
          (error: unknown) => refuse(response, 500, messageOf(error)),
        );
    }
  }

  #subscribe({ method }: IncomingMessage, response: ServerResponse): void {
    // A proxy that compresses, as code-server's does, would hold the events back.
    response.writeHead(200, {
      ...HEADERS,
      'Content-Type': 'text/event-stream',
      'Cache-Control': 'no-store, no-transform',
    });
    if (method === 'HEAD') {
      response.end();
      return;
    }
    this.#pages.add(response);
    response.on('close', () => this.#pages.delete(response));
    // A page that has been away may have missed a build.
    response.write(BUILD_EVENT);
  }
}
