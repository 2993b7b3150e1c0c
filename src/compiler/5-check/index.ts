import type { DiagnosticCode } from '../../base/codes.js';
import type { Report } from '../../base/diagnostic.js';
import type { Allowance, ProblemList } from '../../base/problem-list.js';
import type { CompileQuery, CompileRun } from '../1-parse/inputs.js';
import { filesReadIn } from '../1-parse/inputs.js';
import { FRAGMENT_FILE, parsedFiles } from '../1-parse/parse-files.js';
import { MANIFEST } from '../2-link/in-place/mirrors.js';
import { LAYERS } from '../2-link/layers.js';
import { mentionedTexts } from '../2-link/mentioned.js';
import { openProject } from '../2-link/open-project.js';
import { Sources } from '../2-link/sources.js';
import type { BuiltAgent } from '../model/built-agent.js';
import type { Fragment, FragmentFile } from '../model/fragment.js';
import type { AgentSpec, Manifest } from '../model/manifest.js';
import type { Project } from '../model/project.js';
import type { ReportFinding, Rule } from '../model/rule.js';
import { allowancesIn } from './allowances.js';
import { checkCategories } from './categories.js';
import { type Uses, usesOf } from './uses.js';

function reportAs({ code, severity, canBeAllowed }: Rule, report: Report): ReportFinding {
  return (finding) => report({ code: code as DiagnosticCode, severity, canBeAllowed, ...finding });
}

export function applyRuleLevels(manifest: Manifest, problems: ProblemList): void {
  problems.rules = manifest.rules;
  problems.agentRules = new Map(
    manifest.agents.flatMap(({ name, rules }) => (rules.levels.size ? [[name, rules]] : [])),
  );
}

/** A fragment that no agent uses is read here, since it may allow the warning that says so. */
export function applyAllowances(project: Project, run: CompileRun, problems: ProblemList): void {
  const parsed = new Map<string, Fragment>();
  for (const { ref, fragment } of parsedFiles(run)) parsed.set(ref.path, fragment);
  const unread = problems.filesWithAllowable;
  for (const path of [...parsed.keys(), project.manifest.source.path, '']) unread.delete(path);
  for (const ref of unread.size ? project.allFragments() : []) {
    const file = unread.has(ref.path) ? run.ask(FRAGMENT_FILE, ref.key) : undefined;
    if (file) parsed.set(ref.path, file.fragment);
  }
  problems.allowancesIn = (path) => {
    const fragment = parsed.get(path);
    return fragment ? run.ask(ALLOWANCES, fragment) : [];
  };
}

const ALLOWANCES: CompileQuery<Fragment, readonly Allowance[]> = { compute: allowancesIn };

/** A text that many agents share is checked once. */
const TEXT_CHECKS: CompileQuery<Fragment, void> = {
  compute(fragment, run, report) {
    const manifest = run.ask(MANIFEST, '');
    if (!manifest) return;
    const project = openProject(run, manifest);
    for (const rule of run.context.rules) rule.checkText?.(fragment, project, reportAs(rule, report));
  },
};

export function checkAgent(agent: BuiltAgent, project: Project, run: CompileRun, report: Report): void {
  const { mirror } = agent.agent;
  const rules = run.context.rules.filter(({ checksMirrors }) => !mirror || checksMirrors);
  for (const text of agent.texts) {
    if (!mirror) run.ask(TEXT_CHECKS, text, report);
    else for (const rule of rules) rule.checkText?.(text, project, reportAs(rule, report));
  }
  for (const rule of rules) rule.checkAgent?.(agent, project, reportAs(rule, report));
}

/** What the checks of the whole project need to know of one agent. */
export interface AgentSummary extends Uses {
  /** By the code of the rule that took them. */
  readonly notes: Readonly<Record<string, readonly unknown[]>>;
}

function usesOfMentioned(
  read: Parameters<typeof mentionedTexts>[0],
  agents: readonly AgentSpec[],
  project: Project,
  run: CompileRun,
): Uses {
  const { manifest } = project;
  const wantsNames = [manifest.declaredVars, manifest.flagNames, manifest.placeholderNames].some(
    ({ length }) => length,
  );
  return usesOf(mentionedTexts(read, agents, project, new Sources(run, manifest)), wantsNames, run.ask);
}

/** `read` are the fragments that were read for it. */
export function summarize(
  built: BuiltAgent,
  read: readonly FragmentFile[],
  project: Project,
  run: CompileRun,
): AgentSummary {
  const notes = run.context.rules.flatMap((rule) => {
    const own = rule.notesOn?.(built, project);
    return own?.length ? [[rule.code, own] as const] : [];
  });
  return { ...usesOfMentioned(read, [built.agent], project, run), notes: Object.fromEntries(notes) };
}

export function checkProject(
  agents: readonly AgentSummary[],
  project: Project,
  run: CompileRun,
  problems: ProblemList,
): void {
  const { manifest, declarations } = project;
  // While an entry is broken, what it was meant to name would only seem unused or unknown.
  if (!manifest.isComplete || !run.ask(LAYERS, manifest).isComplete) return;
  const declared = declarations.map(({ ref, content }) => ({ ref, fragment: content }));
  const abstract = manifest.agents.filter(({ isAbstract }) => isAbstract);
  const uses = [usesOfMentioned(declared, abstract, project, run), ...agents];
  const whole = { project, names: new Set(uses.flatMap(({ names }) => names)), inputs: filesReadIn(run) };
  for (const rule of run.context.rules)
    rule.checkProject?.(
      whole,
      reportAs(rule, problems.report),
      agents.flatMap(({ notes }) => notes[rule.code] ?? []),
    );
  checkCategories(
    uses.flatMap(({ categories }) => categories),
    manifest,
    problems,
  );
}
