import type { Report } from '../../base/diagnostic.js';
import type { LinkedAgent } from '../2-link/index.js';
import type { Attachment, Declarations, ExpandedAgent } from '../model/agent.js';
import type { Project } from '../model/project.js';
import { attach } from './attach.js';
import { Expander } from './expand.js';
import { expandFragments } from './fragments.js';

/** Gives an agent's fragments, tools, reminders and templates their text. */
export function expandAgent(linkedAgent: LinkedAgent, project: Project, report: Report): ExpandedAgent {
  const { agent, linked, conditions } = linkedAgent;
  const expander = new Expander(linkedAgent, project, report);
  const fragments = expandFragments(linked.list, expander, project.ask);
  // An agent that has none does not depend on them, so it is reused when one of them is edited.
  const attached = (kind: keyof Declarations): Attachment[] =>
    agent[kind].length ? attach(agent[kind], project.declarations[kind], expander, project.count) : [];
  return {
    agent,
    space: conditions.space,
    linked,
    placeholders: agent.placeholders,
    fragments,
    tools: attached('tools'),
    reminders: attached('reminders'),
    templates: attached('templates'),
    ...expander.notes,
  };
}
