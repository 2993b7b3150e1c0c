import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { RunContext } from '../api/context/run-context.js';
import { Refusal } from '../base/diagnostic.js';
import { messageOf } from '../base/wording.js';
import { errorCode } from '../io/io-errors.js';
import type { Result } from '../snapshot/result.js';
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
  "frame-ancestors 'none'",
  "require-trusted-types-for 'script'",
];

const HEADERS = {
  Allow: 'GET, HEAD',
  'Cache-Control': 'no-store',
  'Content-Security-Policy': POLICY.join('; '),
  'Cross-Origin-Resource-Policy': 'same-origin',
  'Referrer-Policy': 'no-referrer',
  'X-Content-Type-Options': 'nosniff',
};

const BUILD_EVENT = 'data: build\n\n';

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

  private constructor(project: string) {
    this.#builds = new Builds(project);
    this.#routes = routesFor(this.#builds);
  }

  static async start(project: string, port: number): Promise<PreviewServer> {
    const server = new PreviewServer(project);
    try {
      await once(server.#http.listen(port, LOOPBACK), 'listening');
    } catch (error) {
      throw portRefusal(error, port);
    }
    return server;
  }

  get url(): string {
    const { address, port } = this.#http.address() as AddressInfo;
    return `http://${address}:${port}/`;
  }

  show(result: Result, context: RunContext | undefined): void {
    this.#builds.record(result, context);
    for (const page of this.#pages) page.write(BUILD_EVENT);
  }

  async close(): Promise<void> {
    const closed = once(this.#http.close(), 'close');
    this.#http.closeAllConnections();
    await closed;
  }

  #answer(request: IncomingMessage, response: ServerResponse): void {
    const { method, headers, url = '' } = request;
    const [path = ''] = url.split('?', 1);
    const route = this.#routes.get(path);
    if (!LOOPBACK_HOST.test(headers.host ?? '')) refuse(response, 403, `Open the preview at ${LOOPBACK} or localhost.`);
    else if (method !== 'GET' && method !== 'HEAD') refuse(response, 405, 'The preview is read-only.');
    else if (path === '/events') this.#subscribe(request, response);
    else if (!route) refuse(response, 404, 'There is no such page.');
    else {
      try {
        send(response, 200, route(new URLSearchParams(url.slice(path.length))));
      } catch (error) {
        // A view that fails must not end the watch. The page shows the reason.
        refuse(response, 500, messageOf(error));
      }
    }
  }

  #subscribe({ method }: IncomingMessage, response: ServerResponse): void {
    response.writeHead(200, { ...HEADERS, 'Content-Type': 'text/event-stream' });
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
