import { MANIFEST, project } from './project.js';

export const TWO_AGENTS = {
  [MANIFEST]: 'agents:\n  a:\n    fragments: [identity.md, rules.md]\n  b:\n    fragments: [rules.md]\n',
  'sources/identity.md': '# Identity\n\nYou are a careful engineer.\n',
  'sources/rules.md': '# Rules\n\nKeep answers short.\nRun the tests.\n',
};

export const ONLY_AGENT_A = { [MANIFEST]: 'agents:\n  a:\n    fragments: [identity.md, rules.md]\n' };

export function builtProject(files = {}) {
  return project({ ...TWO_AGENTS, ...files }).build();
}

export function range(count) {
  return Array.from({ length: count }, (_, index) => index);
}
