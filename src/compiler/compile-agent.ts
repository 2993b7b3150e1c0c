import type { CompileQuery } from './1-parse/inputs.js';
import { MANIFEST } from './1-parse/parse-files.js';
import { linkAgent } from './2-link/index.js';
import { LAYOUTS } from './2-link/layouts.js';
import { openProject } from './2-link/open-project.js';
import { expandAgent } from './3-expand/index.js';
import { emitAgent } from './4-emit/index.js';
import { checkAgent } from './5-check/index.js';
import type { BuiltAgent } from './model/agent.js';
import type { AgentSpec } from './model/manifest.js';

/** The phases for one agent. The first, parsing, happens as the others ask for files. */
export const AGENT: CompileQuery<AgentSpec, BuiltAgent | undefined> = {
  compute(agent, run, report) {
    const manifest = run.ask(MANIFEST, '');
    const planned = manifest && run.ask(LAYOUTS, manifest).byAgent.get(agent);
    if (!planned) return undefined;
    planned.problems.forEach(report);
    const project = openProject(run, manifest);
    const linked = linkAgent(agent, manifest, run, report);
    const expanded = expandAgent(linked, project, report);
    const built = emitAgent(expanded, planned.layout, project, report);
    checkAgent(built, project, run, report);
    return built;
  },
};
