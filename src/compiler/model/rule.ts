import { ALLOWABLE_ERRORS, type Severity, WARNINGS } from '../../base/codes.js';
import type { Problem } from '../../base/diagnostic.js';
import type { BuiltAgent } from './built-agent.js';
import type { Fragment } from './fragment.js';
import type { Project } from './project.js';
import type { Runtimes, Targets } from './target.js';

/** A rule's problem. The compiler adds the rule's code, and its severity unless the finding has its own. */
export type Finding = Omit<Problem, 'code'>;

export type ReportFinding = (finding: Finding) => void;

/** A small project. It runs as a test, and is shown in the manual. */
interface Example {
  /** The fragment a.md, which the agent `a` lists unless `agent` has its own `fragments`. */
  readonly text?: string;
  /** More files, by their paths from the manifest's folder. */
  readonly files?: Readonly<Record<string, string>>;
  /** More YAML for the agent, and for the top of the manifest. */
  readonly agent?: string;
  readonly project?: string;
}

/** One kind of mistake, found by looking at what the compiler has made. */
export interface Rule<Code extends string = string, Note = unknown> {
  readonly code: Code;
  readonly severity: Severity;
  /** Whether a note or the manifest's `rules` can allow its errors. A warning always can be allowed. */
  readonly canBeAllowed?: boolean;
  /** Whether it looks at the agents of mirrors too. What is only a fault of their sources is for `lint` to find. */
  readonly checksMirrors?: boolean;
  /** One sentence for the table of codes. */
  readonly summary: string;
  /** Why it matters, and what does not count. */
  readonly reason: string;
  readonly bad: readonly Example[];
  readonly good: readonly Example[];
  /** Runs once for each text that an agent uses. Locate findings with `fragment.spanOf`. */
  checkText?(fragment: Fragment, project: Project, report: ReportFinding): void;
  checkAgent?(agent: BuiltAgent, project: Project, report: ReportFinding): void;
  /** What `checkProject` needs to know of an agent, as plain data and spans. It is saved with the agent's result. */
  notesOn?(agent: BuiltAgent, project: Project): readonly Note[];
  /** Runs only if all that the manifest names was found. */
  checkProject?(whole: WholeProject, report: ReportFinding, notes: readonly Note[]): void;
}

/** The codes that a note can allow, and that `rules` can give a level. */
export function allowableCodesOf(rules: readonly Rule[]): string[] {
  const allowable = rules.filter(({ severity, canBeAllowed }) => severity === 'warning' || canBeAllowed);
  return [...Object.keys({ ...ALLOWABLE_ERRORS, ...WARNINGS }), ...allowable.map(({ code }) => code)];
}

export interface WholeProject {
  readonly project: Project;
  /** The names that some text prints or tests, even behind a false flag or in an abstract agent. */
  readonly names: ReadonlySet<string>;
  /** The real paths of the files that were read. */
  readonly inputs: ReadonlySet<string>;
}

/** What the compiler is given, so that it knows no runtime and no rule by name. */
export interface Extensions {
  readonly targets: Targets;
  readonly runtimes: Runtimes;
  readonly rules: readonly Rule[];
}
