import { readFileSync } from 'node:fs';
import { packagePath } from '../io/package-files.js';
import type { Api } from './api.js';
import type { Builds } from './builds.js';
import { agent } from './views/agent.js';
import { changes } from './views/changes.js';
import { files } from './views/files.js';
import { overview } from './views/overview.js';
import { problems } from './views/problems.js';
import { usage } from './views/usage.js';

export interface Content {
  readonly type: string;
  readonly body: string;
}

export type Route = (query: URLSearchParams, body: string) => Content | Promise<Content>;

type Views = {
  readonly [Name in keyof Api]: (
    builds: Builds,
    query: URLSearchParams,
    body: string,
  ) => Api[Name] | Promise<Api[Name]>;
};

const VIEWS: Views = { overview, problems, agent, files, changes, usage };

function asset(name: string, type: string): Route {
  const body = readFileSync(packagePath(`lib/preview/${name}`), 'utf8');
  return () => ({ type, body });
}

/** All that can be asked for. A request's path is only ever a key in this table, never a file's name. */
export function routesFor(builds: Builds): ReadonlyMap<string, Route> {
  return new Map([
    ['/', asset('index.html', 'text/html')],
    ['/page.js', asset('page.js', 'text/javascript')],
    ['/page.css', asset('page.css', 'text/css')],
    ['/icon.svg', asset('icon.svg', 'image/svg+xml')],
    ...Object.entries(VIEWS).map(([name, view]): [string, Route] => [
      `/api/${name}`,
      async (query, body) => ({ type: 'application/json', body: JSON.stringify(await view(builds, query, body)) }),
    ]),
  ]);
}
