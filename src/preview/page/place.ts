// What the page shows is kept in the address, so that reloading, Back and bookmarks all work.
import { FLAG_PREFIX } from '../api.js';

export type Place = URLSearchParams;

/** An empty value removes its key. */
type Move = Readonly<Record<string, string>>;

export const AGENT_VIEWS = ['prompt', 'tokens', 'diff', 'files'] as const;

const VIEWS = [...AGENT_VIEWS, 'changes', 'fragments'] as const;

export type View = (typeof VIEWS)[number];

export function currentPlace(): Place {
  return new URLSearchParams(location.hash.slice(1));
}

export function viewOf(place: Place): View {
  return VIEWS.find((view) => view === place.get('view')) ?? 'prompt';
}

export function isAgentView(view: View): boolean {
  return AGENT_VIEWS.some((each) => each === view);
}

export function hrefTo(move: Move): string {
  const place = currentPlace();
  for (const [key, value] of Object.entries(move)) {
    if (value) place.set(key, value);
    else place.delete(key);
  }
  return `#${place}`;
}

/** Another view starts at the top of its lists. */
export function hrefToView(view: View, move: Move = {}): string {
  return hrefTo({ view, row: '', column: '', edit: '', ...move });
}

/** Puts every flag back to its default, but for those in `move`. */
export function hrefToFlags(move: Move = {}): string {
  const flags = [...currentPlace().keys()].filter((key) => key.startsWith(FLAG_PREFIX));
  return hrefTo({ ...Object.fromEntries(flags.map((key) => [key, ''])), ...move });
}

/** Moves without a new entry in the history. */
export function settle(move: Move): void {
  history.replaceState(null, '', hrefTo(move));
}
