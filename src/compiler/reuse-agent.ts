import { defaultSeverity } from '../base/codes.js';
import type { Problem, Report } from '../base/diagnostic.js';
import type { Layout } from './2-link/destinations.js';
import { haveSameAnswers, type Lookup } from './2-link/lookups.js';
import { type BuiltAgent, compileAgent, type Project } from './compile-agent.js';
import type { Memo } from './memo.js';
import type { AgentSpec } from './model/manifest.js';

interface Compiled {
  readonly built: BuiltAgent;
  readonly places: string;
  readonly problems: readonly Problem[];
  readonly lookups: readonly Lookup[];
}

function placesIn({ prompt, targets }: Layout): string {
  return [prompt, ...targets.flatMap(({ fileSets }) => fileSets.flat())].map((file) => file?.realPath).join('\0');
}

/** Compiles an agent, unless an earlier run in this process did and nothing that it read has changed. */
export function compileOrReuse(
  agent: AgentSpec,
  layout: Layout,
  project: Project,
  memo: Memo,
  report: Report,
): BuiltAgent {
  const { sources, declarations } = project;
  const places = placesIn(layout);
  let isReused = true;
  const compile = (): Compiled => {
    isReused = false;
    const problems: Problem[] = [];
    const lookups = agent.tools.length || agent.reminders.length ? [...declarations.lookups] : [];
    const record: Report = (problem) => {
      problems.push(problem);
      report(problem);
    };
    const built = sources.recording(lookups, () => compileAgent(agent, layout, project, record));
    return { built, places, problems, lookups };
  };
  // An error's help may name any file of the project, so only warnings are carried over.
  const isCurrent = (earlier: Compiled): boolean =>
    earlier.built.agent === agent &&
    earlier.places === places &&
    earlier.problems.every(({ code }) => defaultSeverity(code) === 'warning') &&
    haveSameAnswers(earlier.lookups, sources);
  const { built, problems } = memo.held('agent', agent.name, compile, isCurrent);
  if (isReused) problems.forEach(report);
  return built;
}
