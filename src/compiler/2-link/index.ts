import type { Report } from '../../base/diagnostic.js';
import type { CompileRun } from '../1-parse/inputs.js';
import type { Linked } from '../model/agent.js';
import type { AgentSpec } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import { Conditions } from './conditions.js';
import { link } from './link.js';
import { Sources } from './sources.js';

export interface LinkedAgent {
  readonly agent: AgentSpec;
  readonly linked: Linked;
  readonly sources: Sources;
  readonly conditions: Conditions;
}

/** Resolves an agent's entries to files, and its `when` and `unless` to conditions. */
export function linkAgent(agent: AgentSpec, project: Project, run: CompileRun, report: Report): LinkedAgent {
  const { manifest } = project;
  const standsAlone = agent.references.some(({ kind }) => kind === 'message' || kind === 'template');
  if (!agent.entries.length && !standsAlone && manifest.isComplete) {
    const help = 'list its `fragments` or its `messages`, or mark it `abstract: true`';
    report({ code: 'manifest-invalid', at: agent.at, message: `the agent \`${agent.name}\` has no fragments`, help });
  }
  const sources = new Sources(run, manifest);
  const conditions = new Conditions(agent, project, report);
  return { agent, sources, conditions, linked: link(agent, sources, conditions, report) };
}
