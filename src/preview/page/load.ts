import type { Api } from '../api.js';
import { currentPlace, isAgentView, type Place, settle, type View, viewOf } from './place.js';

/** What the open view needs, and no more. */
export type Loaded = Pick<Api, 'overview'> & {
  readonly [Name in Exclude<keyof Api, 'overview'>]: Api[Name] | undefined;
} & { readonly place: Place; readonly view: View };

export function hasFailed({ state }: Api['overview']): boolean {
  return state === 'failed' || state === 'stale';
}

/** The server was reached, and could not answer. */
export class ServerError extends Error {}

async function ask<Name extends keyof Api>(name: Name, query: Place, signal: AbortSignal): Promise<Api[Name]> {
  const response = await fetch(`api/${name}?${query}`, { signal });
  if (!response.ok) throw new ServerError(await response.text());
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
  // The diff is that of the default flags, so the figures above it must be too.
  const switched = view === 'diff' ? new URLSearchParams({ agent: place.get('agent') ?? '' }) : place;
  const showsProblems = hasFailed(overview) || (overview.warnings > 0 && place.has('warnings'));
  const [problems, agent, files, changes, usage] = await Promise.all([
    showsProblems ? ask('problems', place, signal) : undefined,
    isAgentView(view) ? ask('agent', switched, signal) : undefined,
    view === 'files' ? ask('files', place, signal) : undefined,
    view === 'diff' || view === 'changes' ? ask('changes', scope, signal) : undefined,
    view === 'fragments' ? ask('usage', place, signal) : undefined,
  ]);
  return { place, view, overview, problems, agent, files, changes, usage };
}
