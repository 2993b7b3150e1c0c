import type { Changes } from '../api.js';
import type { Builds } from '../builds.js';
import { sliceOf } from './slice.js';

const AGENTS_AT_ONCE = 20;
const EDITS_AT_ONCE = 50;

/** Since the start of watching: one agent's, or with none named the project's. */
export function changes({ sinceStart }: Builds, query: URLSearchParams): Changes {
  const wanted = query.get('agent');
  const agents = sinceStart.agents
    .filter(({ name, status }) => status !== 'unchanged' && (!wanted || name === wanted))
    .map(({ outputs: _outputs, ...report }) => report);
  const edits = sinceStart.edits.filter((edit) => !wanted || edit.agents.includes(wanted));
  return {
    agents: sliceOf(agents, query.get('row'), AGENTS_AT_ONCE),
    edits: sliceOf(edits, query.get('edit'), EDITS_AT_ONCE),
  };
}
