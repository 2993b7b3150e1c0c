import { type Report, severityOf } from '../base/diagnostic.js';
import type { CompileQuery, CompileRun } from './1-parse/inputs.js';
import { withNarrowerValues } from './1-parse/manifest/flags.js';
import { MANIFEST } from './2-link/in-place/mirrors.js';
import { linkAgent } from './2-link/index.js';
import { LAYOUTS } from './2-link/layouts.js';
import { openProject } from './2-link/open-project.js';
import { withSourceSettings } from './2-link/source-settings.js';
import { expandAgent } from './3-expand/index.js';
import { emitAgent } from './4-emit/index.js';
import { emitCases } from './4-emit/rendering/cases.js';
import { checkAgent } from './5-check/index.js';
import type { ExpandedAgent } from './model/agent.js';
import type { BuiltAgent } from './model/built-agent.js';
import type { AgentSpec } from './model/manifest.js';
import type { Project } from './model/project.js';

/** A test for `gpt-5`, where the flag lists `gpt-*`, adds a case that the conditions before it must know of too. */
function linkAndExpand(agent: AgentSpec, project: Project, run: CompileRun, report: Report): ExpandedAgent {
  const linked = linkAgent(agent, project, run, report);
  const expanded = expandAgent(linked, project, report);
  const { narrowed } = linked.conditions;
  if (!narrowed.size) return expanded;
  const flags = new Map(
    [...agent.flags].map(([name, flag]) => [name, withNarrowerValues(flag, narrowed.get(name) ?? [])]),
  );
  return linkAndExpand({ ...agent, flags }, project, run, report);
}

/** The phases for one agent. The first, parsing, happens as the others ask for files. */
export const AGENT: CompileQuery<AgentSpec, BuiltAgent | undefined> = {
  compute(agent, run, onProblem) {
    let hasErrors = false;
    const report: Report = (problem) => {
      hasErrors ||= severityOf(problem) === 'error';
      onProblem(problem);
    };
    const manifest = run.ask(MANIFEST, '');
    const planned = manifest && run.ask(LAYOUTS, manifest).byAgent.get(agent);
    if (!planned) return undefined;
    planned.problems.forEach(report);
    const project = openProject(run, manifest);
    const { agent: withSettings, layout } = withSourceSettings(planned.agent, planned.layout, manifest, run, report);
    const expanded = linkAndExpand(withSettings, project, run, report);
    const unfilled = [...planned.unfilled, ...expanded.unfilled];
    const emitted = emitAgent({ ...expanded, unfilled }, layout, project, report);
    // After an error, a case would fail for text that is missing.
    const cases = hasErrors ? [] : emitCases(emitted, manifest, report);
    const built = { ...emitted, outputs: [...emitted.outputs, ...cases], hasErrors };
    checkAgent(built, project, run, report);
    return built;
  },
};
