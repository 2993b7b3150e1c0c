import type { RuntimeFacts } from '../../compiler/model.js';
import { agentsBeside } from '../shared/facts.js';

const BUILT_IN_AGENTS = ['agent', 'ask', 'edit', 'plan', 'explore'];

export const copilotAgentFacts: RuntimeFacts = {
  references(given, folder) {
    const named = [...given.itemsOf('agents'), ...given.itemsOf('handoffs').flatMap((each) => each.get('agent') ?? [])];
    return agentsBeside(
      named.map(({ located }) => located),
      folder,
      BUILT_IN_AGENTS,
      ['.agent.md', '.md'],
    );
  },
};
