import type { Section } from '../read/original.js';
import type { PlacedAgent } from './agents.js';
import type { ExistingProject } from './existing-project.js';
import { type FragmentText, fragmentText, STAND_INS } from './fragment-text.js';
import { withNames } from './marks.js';
import { tokenize } from './tokenize.js';

export interface DraftFragment extends FragmentText {
  readonly section: Section;
}

export interface DraftAgent extends PlacedAgent {
  readonly fragments: readonly DraftFragment[];
}

/** Turns each agent's sections into the text of fragments. `declared` are the placeholders that the import adds. */
export function draftAgents(
  agents: readonly PlacedAgent[],
  declared: readonly string[],
  existing: ExistingProject,
  onProgress: (activity: string) => void,
): DraftAgent[] {
  const usable = [...existing.placeholders.keys()].filter((name) => !existing.literal.has(name));
  const placeholders = withNames({ known: new Set(usable), declared: new Set() }, declared);
  // One vocabulary for all, so that a fragment reads the same in every agent that shares it.
  const args = agents.flatMap(({ original }) => [...(original.definition?.vars.keys() ?? [])]);
  const vocabulary = withNames(existing.vocabulary, [...declared, ...args, ...STAND_INS.values()]);
  return agents.map((agent, index) => {
    const { original, name } = agent;
    onProgress(`splitting ${name} (${index + 1} of ${agents.length})`);
    const fragments = original.body.sections.map((section) => ({
      section,
      ...fragmentText(tokenize(section.text, original, placeholders), vocabulary),
    }));
    return { ...agent, fragments };
  });
}
