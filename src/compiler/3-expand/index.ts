import type { Report } from '../../base/diagnostic.js';
import { readCase } from '../2-link/cases.js';
import type { LinkedAgent } from '../2-link/index.js';
import type { ExpandedAgent } from '../model/agent.js';
import type { Project } from '../model/project.js';
import { attach } from './attach.js';
import { Expander } from './expand.js';
import { expandFragments } from './fragments.js';

/** Gives an agent's fragments and attachments their text. */
export function expandAgent(linkedAgent: LinkedAgent, project: Project, report: Report): ExpandedAgent {
  const { agent, linked, conditions } = linkedAgent;
  const expander = new Expander(linkedAgent, project, report);
  const fragments = expandFragments(linked.list, expander, project.ask);
  return {
    agent,
    space: conditions.space,
    linked,
    cases: agent.cases.flatMap((spec) => readCase(spec, linkedAgent.sources, report) ?? []),
    placeholders: agent.placeholders,
    fragments,
    attachments: attach(expander, project),
    ...expander.notes,
  };
}
