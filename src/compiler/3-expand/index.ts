import type { Report } from '../../base/diagnostic.js';
import type { LinkedAgent } from '../2-link/index.js';
import type { ExpandedAgent } from '../model/agent.js';
import type { Project } from '../model/project.js';
import { attach } from './attach.js';
import { Expander } from './expand.js';
import { expandFragments } from './fragments.js';

/** Gives an agent's fragments, tools and reminders their text. */
export function expandAgent(
  { agent, linked, sources, conditions }: LinkedAgent,
  project: Project,
  report: Report,
): ExpandedAgent {
  const expander = new Expander(agent, project.manifest, sources, conditions, report);
  const fragments = expandFragments(linked.list, agent, expander, project.ask);
  const context = { conditions, expander, count: project.count, report };
  // An agent that has none does not depend on them, so it is reused when one of them is edited.
  const tools = agent.tools.length ? attach(agent.tools, project.declarations.tools, context) : [];
  const reminders = agent.reminders.length ? attach(agent.reminders, project.declarations.reminders, context) : [];
  return { agent, space: conditions.space, linked, fragments, tools, reminders, ...expander.notes };
}
