import { defaultSeverity, type Severity } from './codes.js';
import { type Diagnostic, type Problem, type Report, toDiagnostic } from './diagnostic.js';
import { compareNaturally } from './order.js';

export type RuleLevel = Severity | 'off';

export const MOST_PER_CODE_AND_FILE = 500;

interface Entry {
  readonly problem: Problem;
  readonly agents: Set<string>;
}

function fileOf({ at }: Problem): string {
  return typeof at === 'string' ? at : (at?.source.path ?? '');
}

function startOf({ at }: Problem): number {
  return typeof at === 'object' ? at.start : 0;
}

/** Collects a run's problems, each once however many agents it reaches. */
export class ProblemList {
  rules: ReadonlyMap<string, RuleLevel> = new Map();
  readonly #entries = new Map<string, Entry>();
  readonly #counts = new Map<string, number>();

  readonly report: Report = (problem) => this.#add(problem);

  reportFor(agent: string): Report {
    return (problem) => this.#add(problem, agent);
  }

  #add(raised: Problem, agent?: string): void {
    const usual = raised.severity ?? defaultSeverity(raised.code);
    const severity = usual === 'error' ? usual : (this.rules.get(raised.code) ?? usual);
    if (severity === 'off') return;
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
    const entry = this.#entries.get(key) ?? { problem, agents: new Set<string>() };
    this.#entries.set(key, entry);
    if (agent !== undefined) entry.agents.add(agent);
  }

  /** In file order. With `agents`, problems that reach only other agents are left out. */
  diagnostics(agents: readonly string[] = []): Diagnostic[] {
    return [...this.#entries.values()]
      .filter((entry) => !agents.length || !entry.agents.size || agents.some((agent) => entry.agents.has(agent)))
      .sort((a, b) => compareNaturally(fileOf(a.problem), fileOf(b.problem)) || startOf(a.problem) - startOf(b.problem))
      .map((entry) => toDiagnostic(entry.problem, [...entry.agents].sort(compareNaturally)));
  }
}
