import { ALLOWABLE_ERRORS, type Severity } from './codes.js';
import { type Diagnostic, type Problem, type Report, severityOf, toDiagnostic } from './diagnostic.js';
import { compareNaturally } from './order.js';
import type { Range, Span } from './source-file.js';

/** With `default`, an agent takes back the level that the project or its parent set. */
export type RuleLevel = Severity | 'off' | 'default';

export const MOST_PER_CODE_AND_FILE = 500;

/** An agent's own `rules`. `at` is its entry in the manifest. */
export interface AgentRules {
  readonly levels: ReadonlyMap<string, RuleLevel>;
  readonly at: Span;
}

/** A code that is allowed in a range of a file. */
export interface Allowance extends Range {
  readonly code: string;
}

/** A problem that was found after compiling, with the agent that it concerns. */
export interface Finding extends Problem {
  readonly agent?: string | undefined;
}

interface Entry {
  problem: Problem;
  readonly canBeAllowed: boolean;
  readonly agents: Set<string>;
}

export function fileOf({ at }: Problem): string {
  return typeof at === 'string' ? at : (at?.source.path ?? '');
}

function startOf({ at }: Problem): number {
  return typeof at === 'object' ? at.start : 0;
}

function fixKeyOf({ fix = [] }: Problem): string {
  return JSON.stringify(fix.map(({ at, text }) => [at.source.path, at.start, at.end, text]));
}

/** Collects a run's problems, each once however many agents it reaches. */
export class ProblemList {
  rules: ReadonlyMap<string, RuleLevel> = new Map();
  agentRules: ReadonlyMap<string, AgentRules> = new Map();
  /** What a file allows. Only files with a problem that can be allowed are asked about. */
  allowancesIn: (path: string) => readonly Allowance[] = () => [];
  /** The agents that use a file. */
  usersOf: (path: string) => readonly string[] = () => [];
  readonly #entries = new Map<string, Entry>();
  readonly #counts = new Map<string, number>();

  readonly report: Report = (problem) => this.#add(problem);

  reportFor(agent: string): Report {
    return (problem) => this.#add(problem, agent);
  }

  /** A copy that has these findings too, under the same rules. */
  with(findings: readonly Finding[]): ProblemList {
    const copy = Object.assign(new ProblemList(), {
      rules: this.rules,
      agentRules: this.agentRules,
      allowancesIn: this.allowancesIn,
      usersOf: this.usersOf,
    });
    for (const [key, entry] of this.#entries) copy.#entries.set(key, { ...entry, agents: new Set(entry.agents) });
    for (const { agent, ...problem } of findings) copy.#add(problem, agent);
    return copy;
  }

  /** A problem of the whole project follows an agent's rules if it stands in that agent's entry. */
  #levelOf(problem: Problem, agent: string | undefined): RuleLevel | undefined {
    const start = startOf(problem);
    const holdsIt = ({ at }: AgentRules): boolean =>
      at.source.path === fileOf(problem) && at.start <= start && start < at.end;
    const own = agent === undefined ? [...this.agentRules.values()].find(holdsIt) : this.agentRules.get(agent);
    return own?.levels.get(problem.code) ?? this.rules.get(problem.code);
  }

  #add(raised: Problem, agent?: string): void {
    const usual = severityOf(raised);
    const canBeAllowed = usual === 'warning' || raised.canBeAllowed || raised.code in ALLOWABLE_ERRORS;
    const level = (canBeAllowed && this.#levelOf(raised, agent)) || 'default';
    if (level === 'off') return;
    const severity = level === 'default' ? usual : level;
    const group = `${raised.code}\0${severity}\0${fileOf(raised)}`;
    let key = `${group}\0${startOf(raised)}\0${raised.message}`;
    let problem: Problem = { ...raised, severity };
    if (!this.#entries.has(key)) {
      const count = (this.#counts.get(group) ?? 0) + 1;
      this.#counts.set(group, count);
      if (count > MOST_PER_CODE_AND_FILE) {
        key = group;
        const message = `only the first ${MOST_PER_CODE_AND_FILE} problems of this kind in this file are listed`;
        problem = { code: raised.code, severity, at: raised.at, message };
      }
    }
    const entry = this.#entries.get(key) ?? { problem, canBeAllowed, agents: new Set<string>() };
    if (entry.problem.fix && fixKeyOf(entry.problem) !== fixKeyOf(problem))
      entry.problem = { ...entry.problem, fix: undefined };
    this.#entries.set(key, entry);
    if (agent !== undefined) entry.agents.add(agent);
  }

  #isAllowed({ problem, canBeAllowed }: Entry): boolean {
    const offset = startOf(problem);
    const allowances = canBeAllowed ? this.allowancesIn(fileOf(problem)) : [];
    return allowances.some(({ code, start, end }) => code === problem.code && start <= offset && offset <= end);
  }

  /** Text that is wrong for one agent may be right for another, which the fix would then break. */
  #withAgreedFix({ problem, agents }: Entry): Problem {
    const sharers = problem.fix && agents.size ? (problem.sharedBy ?? this.usersOf(fileOf(problem))) : [];
    return sharers.every((agent) => agents.has(agent)) ? problem : { ...problem, fix: undefined };
  }

  #listed(agents: readonly string[]): Entry[] {
    return [...this.#entries.values()]
      .filter((entry) => !agents.length || !entry.agents.size || agents.some((agent) => entry.agents.has(agent)))
      .filter((entry) => !this.#isAllowed(entry))
      .sort(
        (a, b) => compareNaturally(fileOf(a.problem), fileOf(b.problem)) || startOf(a.problem) - startOf(b.problem),
      );
  }

  /** The paths of the files that have a problem that can be allowed. */
  get filesWithAllowable(): Set<string> {
    const entries = [...this.#entries.values()].filter(({ canBeAllowed }) => canBeAllowed);
    return new Set(entries.map(({ problem }) => fileOf(problem)));
  }

  /** In file order. With `agents`, problems that reach only other agents are left out. */
  diagnostics(agents: readonly string[] = []): Diagnostic[] {
    return this.#listed(agents).map((entry) =>
      toDiagnostic(this.#withAgreedFix(entry), [...entry.agents].sort(compareNaturally)),
    );
  }

  /** The same as `diagnostics`, in the same order, but still in offsets. */
  problems(agents: readonly string[] = []): Problem[] {
    return this.#listed(agents).map((entry) => this.#withAgreedFix(entry));
  }
}
