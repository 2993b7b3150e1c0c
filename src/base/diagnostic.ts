import { type DiagnosticCode, defaultSeverity, type Severity } from './codes.js';
import { remembered } from './collections.js';
import { withoutSecrets } from './secrets.js';
import { lineEndAt, NOWHERE, positionAt, type SourceFile, type Span } from './source-file.js';
import type { TextEdit } from './text-edit.js';

/** The source line of a location, shortened if it is long. `start` and `end` index `text`. */
interface Excerpt {
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

/** Lines and columns start at 1. The end is exclusive. */
export interface SourceLocation {
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine: number;
  readonly endColumn: number;
  readonly excerpt: Excerpt;
}

/** Puts `text` in place of a range, which is empty for an insertion. */
export interface FixEdit extends Omit<SourceLocation, 'excerpt'> {
  readonly text: string;
}

export interface Diagnostic extends Partial<SourceLocation> {
  readonly code: DiagnosticCode;
  readonly severity: Severity;
  readonly message: string;
  readonly help?: string;
  /** Present if there is one safe correction. Its edits belong together. */
  readonly fix?: readonly FixEdit[];
  /** The agents that the mistake reaches; empty if it concerns the whole project. */
  readonly agents: readonly string[];
  /** From `lint`, for a remark that holds in many files: the places beyond the first. */
  readonly alsoAt?: readonly { readonly file: string; readonly line: number }[];
  /** The other places involved. */
  readonly related: readonly (SourceLocation & { readonly message: string })[];
  /** With `base`: whether the sources at that ref lack it. */
  readonly isNew?: boolean;
}

/** A diagnostic as the compiler raises it, still in offsets. */
export interface Problem {
  readonly code: DiagnosticCode;
  readonly message: string;
  /** A span, or the path of a file that is at fault as a whole. */
  readonly at?: Span | string | undefined;
  readonly help?: string | undefined;
  readonly related?: readonly { readonly at: Span; readonly message: string }[] | undefined;
  readonly severity?: Severity;
  /** For an error that rests on a guess at what was meant: the author may allow it, as any warning can be. */
  readonly canBeAllowed?: boolean | undefined;
  /** The one safe correction. It is dropped unless every agent that uses the file gives the same. */
  readonly fix?: readonly TextEdit[] | undefined;
  /** For a problem in the manifest: the agents that share the faulty text, and so must agree on the fix. */
  readonly sharedBy?: readonly string[] | undefined;
}

export function severityOf({ severity, code }: Problem): Severity {
  return severity ?? defaultSeverity(code);
}

export type Report = (problem: Problem) => void;

export const ignoreProblems: Report = () => {};

/** Thrown where work cannot go on. The library's entry points turn it into a diagnostic. */
export class Refusal extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(problem.message);
    this.problem = problem;
  }
}

export function usageError(message: string, help?: string): Refusal {
  return new Refusal({ code: 'usage-invalid', message, help });
}

/** Gives nothing in place of a refusal. Any other error is a bug, and is thrown on. */
export function unlessRefused<Value>(work: () => Value, report?: Report): Value | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    report?.(error.problem);
    return undefined;
  }
}

const EXCERPT_LENGTH = 160;
const EXCERPT_LEAD = 60;

/** Diagnostics end up in logs and comments, so no excerpt holds a secret, whichever mistake it is about. */
const shownTexts = new WeakMap<SourceFile, string>();

export function locate({ source, start, end }: Span): SourceLocation {
  const from = positionAt(source, start);
  const to = positionAt(source, end);
  const lineStart = start - from.column + 1;
  const lineEnd = lineEndAt(source.text, start);
  const first = lineEnd - lineStart > EXCERPT_LENGTH ? Math.max(lineStart, start - EXCERPT_LEAD) : lineStart;
  const last = Math.min(lineEnd, first + EXCERPT_LENGTH);
  const lead = first > lineStart ? '…' : '';
  const shift = lead.length - first;
  const shown = remembered(shownTexts, source, () => withoutSecrets(source.text));
  return {
    file: source.path,
    line: from.line,
    column: from.column,
    endLine: to.line,
    endColumn: to.column,
    excerpt: {
      text: lead + shown.slice(first, last) + (last < lineEnd ? '…' : ''),
      start: start + shift,
      end: Math.min(end, last) + shift,
    },
  };
}

function locateEdit({ at, text }: TextEdit): FixEdit {
  const { excerpt: _excerpt, ...location } = locate(at);
  return { ...location, text };
}

export function toDiagnostic(problem: Problem, agents: readonly string[] = []): Diagnostic {
  const { code, message, help, at, fix } = problem;
  return {
    code,
    severity: severityOf(problem),
    message: withoutSecrets(message),
    ...(help === undefined ? {} : { help: withoutSecrets(help) }),
    ...(typeof at === 'string'
      ? { file: at, line: 1, column: 1, endLine: 1, endColumn: 1 }
      : at && at !== NOWHERE && locate(at)),
    ...(fix?.length ? { fix: fix.map(locateEdit) } : {}),
    agents,
    related: (problem.related ?? [])
      .filter((other) => other.at !== NOWHERE)
      .map((other) => ({ message: withoutSecrets(other.message), ...locate(other.at) })),
  };
}

export function errorsIn(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter(({ severity }) => severity === 'error');
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === 'error');
}

/** Whether a run may go on. With `isStrict`, a warning stops it too. */
export function passes(diagnostics: readonly Diagnostic[], isStrict: boolean | undefined): boolean {
  return isStrict ? !diagnostics.length : !hasErrors(diagnostics);
}

export function errorsFirst(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.toSorted((a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'));
}

export function asWarnings(report: Report): Report {
  return (problem) => report({ ...problem, severity: 'warning' });
}
