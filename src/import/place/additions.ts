import type { Data } from '../../targets/shared/reading.js';
import { agentEntries } from './agent-entries.js';
import { declarePlaceholders } from './declare-placeholders.js';
import { type DraftAgent, draftAgents } from './draft-agents.js';
import { type NewFragment, placeFragments } from './fragments.js';
import { withEntries } from './manifest-text.js';
import type { PlaceContext } from './target-options.js';

/** All that an import adds to a project. */
export interface Additions {
  readonly agents: readonly DraftAgent[];
  readonly fragments: readonly NewFragment[];
  readonly placeholders: ReadonlyMap<string, Data>;
  /** The manifest's whole text, with the new entries. */
  readonly manifest: string;
}

/** Turns the placed agents into fragments and entries of the manifest. */
export function additionsFor(
  context: PlaceContext,
  manifestText: string,
  onProgress: (activity: string) => void,
): Additions {
  const { existing, placement, reader } = context;
  const originals = placement.agents.map(({ original }) => original);
  const placeholders = declarePlaceholders(originals, existing);
  const agents = draftAgents(placement.agents, [...placeholders.keys()], existing, onProgress);
  const fragments = placeFragments(agents, existing, reader);
  const entries = agentEntries(agents, fragments, context);
  const manifest = withEntries(withEntries(manifestText, 'placeholders', placeholders, ''), 'agents', entries, '\n');
  return { agents, fragments: fragments.created, placeholders, manifest };
}
