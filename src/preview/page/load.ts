import type { Api } from '../api.js';
import { currentPlace, isAgentView, type Place, settle, type View, viewOf } from './place.js';
import { typedValuesOf } from './typed-values.js';

/** What the open view needs, and no more. */
export type Loaded = Pick<Api, 'overview'> & {
  readonly [Name in Exclude<keyof Api, 'overview'>]: Api[Name] | undefined;
} & { readonly place: Place; readonly view: View; readonly isUnanswered?: boolean };

export function hasFailed({ state }: Api['overview']): boolean {
  return state === 'failed' || state === 'stale';
}

/** The server was reached, and could not answer. */
export class ServerError extends Error {}

async function ask<Name extends keyof Api>(
  name: Name,
  query: Place,
  signal: AbortSignal,
  body = '',
): Promise<Api[Name]> {
  const response = await fetch(`api/${name}?${query}`, { signal, ...(body && { method: 'POST', body }) });
  if (!response.ok) throw new ServerError((await response.text()) || response.statusText);
  return response.json();
}

export async function load(signal: AbortSignal): Promise<Loaded> {
  const overview = await ask('overview', new URLSearchParams(), signal);
  // Naming the first agent keeps it chosen when another comes to sort before it.
  const [first] = overview.agents;
  if (first && !currentPlace().has('agent')) settle({ agent: first.name });

  const place = currentPlace();
  const view = viewOf(place);
  const scope = new URLSearchParams(place);
  if (view === 'changes') scope.delete('agent');
  // The diff is that of the default flags, and a file has no values, so the figures above them must not either.
  const isFilledIn = view === 'prompt' || view === 'tokens';
  const name = place.get('agent') ?? '';
  const target = view === 'files' ? (place.get('target') ?? '') : '';
  const switched = isFilledIn ? place : new URLSearchParams({ agent: name, target });
  const showsProblems = hasFailed(overview) ? !place.has('errors') : overview.warnings > 0 && place.has('warnings');
  // The next failure is news again.
  if (!hasFailed(overview)) settle({ errors: '' });
  const [problems, agent, files, changes, usage] = await Promise.all([
    showsProblems ? ask('problems', place, signal) : undefined,
    isAgentView(view) ? ask('agent', switched, signal, isFilledIn ? typedValuesOf(name) : '') : undefined,
    view === 'files' ? ask('files', place, signal) : undefined,
    view === 'diff' || view === 'changes' ? ask('changes', scope, signal) : undefined,
    view === 'fragments' ? ask('usage', place, signal) : undefined,
  ]);
  return { place, view, overview, problems, agent, files, changes, usage };
}
