import { posix } from 'node:path';
import type { RuntimeFacts } from '../../compiler/model.js';
import { namesIn, toolGroups, toolsLeftOut } from '../shared/facts.js';
import { SKILL_FILE } from '../shared/file-names.js';

const TOOLS = toolGroups(
  'Read Write Edit Bash Glob Grep WebFetch WebSearch NotebookEdit TodoWrite AskUserQuestion Skill Agent/Task',
);

/** A skill lies beside the `agents` folder, in `.claude` or in a plugin, or in the `.claude` of a folder above. */
function placesOfSkill(name: string, folder: string): string[] {
  const steps = folder.split('/');
  const above = steps.map((_step, index) => posix.join('.', ...steps.slice(0, steps.length - 1 - index)));
  return above
    .flatMap((parent) => [parent, posix.join(parent, '.claude')])
    .flatMap((home) => [posix.join(home, 'skills', name, SKILL_FILE), posix.join(home, 'commands', `${name}.md`)]);
}

export const claudeAgentFacts: RuntimeFacts = {
  callsByName: true,
  missingTools: (options) => toolsLeftOut(TOOLS, options.get('tools'), options.get('disallowedTools')),
  references: (options, folder) =>
    namesIn(options.get('skills'))
      .filter(({ value }) => !value.includes(':'))
      .map((name) => ({ kind: 'skill', name, paths: placesOfSkill(name.value, folder) })),
};
