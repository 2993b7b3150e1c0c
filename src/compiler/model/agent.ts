import type { SourceFile, Span } from '../../base/source-file.js';
import type { ToolDefinition } from '../../runtime/format.js';
import type { Clause, When } from './conditions.js';
import type { FlagSpace } from './flag-space.js';
import type { Fragment, SourceRef } from './fragment.js';
import type { BranchingText } from './logic.js';
import type { AgentSpec, CaseSpec, Entry, Placeholder, TextKind, TextSpec } from './manifest.js';
import type { ForeignNode, PlaceholderNode } from './tree.js';

/** A file's place in an agent's list, whether or not it ends up in the prompt. */
export interface ListedFragment {
  readonly ref: SourceRef;
  readonly parsed: Fragment;
  readonly entry: Entry;
  readonly section: string;
  readonly category: string;
  readonly clauses: Clause[];
}

export interface Linked {
  readonly list: readonly ListedFragment[];
  /** Optional entries that match nothing. */
  readonly absent: readonly Entry[];
  /** False if an entry could not be read, so that a section may only seem to be missing. */
  readonly isComplete: boolean;
}

/** An `if`, `elif` or `else` as one agent meets it, also if the build decides it. A build-time loop meets it once an item. */
export interface BranchUse {
  /** The tag. */
  readonly origin: Span;
  /** The includes that brought it in, innermost first. */
  readonly includedAt: readonly Span[];
  /** The names in its test, as they are written. */
  readonly names: readonly string[];
  /** It is on when `within` and `test` hold, and `earlier` does not. */
  readonly test: When;
  /** What the branches, loops and includes around it ask for, apart from the listed fragment's own condition. */
  readonly within: When;
  /** When the test of an earlier branch of the same `if` holds. */
  readonly earlier: When;
}

/** A fragment as it goes into an agent's prompt, in the cases where `when` holds. */
export interface ExpandedFragment extends BranchingText {
  readonly listed: ListedFragment;
  readonly when: When;
  readonly openFence: Span | undefined;
  /** Each file that it includes, at any depth, and the first place that does. */
  readonly includes: ReadonlyMap<Fragment, Span>;
  /** In the order of the text, with those of its includes. */
  readonly branches: readonly BranchUse[];
}

/** The files of a `TextSpec`, before any agent's vars are filled in. */
export interface Declared {
  readonly spec: TextSpec;
  readonly ref: SourceRef;
  readonly at: Span;
  readonly content: Fragment;
  readonly schema?: ToolDefinition['schema'];
  readonly schemaSource?: SourceFile | undefined;
}

/** A tool, a reminder, a template or a message that an agent can have, in the cases where `when` holds. */
export interface Attachment extends BranchingText {
  readonly kind: TextKind;
  readonly name: string;
  readonly declared: Declared;
  readonly when: When;
  readonly branches: readonly BranchUse[];
  /** Of the text and, for a tool, its schema as compact JSON. */
  readonly tokens: number;
}

/** What something shaped like a placeholder turns out to be. */
export interface Reading {
  readonly kind: 'placeholder' | 'text' | 'malformed' | 'ambiguous' | 'unknown' | 'undeclared';
  /** The known name that an unknown one is nearest to. */
  readonly meant?: string | undefined;
}

/** What looks meant as a placeholder, but stays as text. */
export interface Unfilled extends Reading {
  readonly node: PlaceholderNode;
  readonly at: Span;
}

/** What double braces that are no placeholder turn out to be: another engine's comment or block, or an expression. */
export interface ForeignReading {
  readonly kind: 'text' | 'comment' | 'block' | 'declared' | 'undeclared';
  /** The known name that it holds, or nearly does. */
  readonly name?: string;
}

/** Template syntax that nothing runs, so that it stays as text. */
export interface Foreign extends ForeignReading {
  readonly text: string;
  readonly at: Span;
  readonly node: ForeignNode;
}

/** A fence that an include or an attachment leaves open. */
export interface OpenFence {
  readonly at: Span;
  readonly followedBy?: Span;
}

/** An agent's text in every case that can occur, before it is written for any target. */
export interface AgentText {
  readonly agent: AgentSpec;
  readonly space: FlagSpace;
  readonly fragments: readonly ExpandedFragment[];
  readonly attachments: readonly Attachment[];
}

/** A case whose values have been read. */
export interface PromptCase {
  readonly spec: CaseSpec;
  readonly values: Readonly<Record<string, unknown>>;
  /** Where a value, or a part of one, is written. */
  locate(path: readonly string[]): Span;
}

export interface ExpandedAgent extends AgentText {
  readonly cases: readonly PromptCase[];
  readonly linked: Linked;
  /** Under each of their names. */
  readonly placeholders: ReadonlyMap<string, Placeholder>;
  /** Every text that was expanded for it: fragments, includes, titles and attachments. */
  readonly texts: ReadonlySet<Fragment>;
  readonly unfilled: readonly Unfilled[];
  readonly foreign: readonly Foreign[];
  readonly openFences: readonly OpenFence[];
  /** The branches of every text that was expanded for it. */
  readonly branches: readonly BranchUse[];
}

/** Every text that the agent gives a model. */
export function textsOf({
  fragments,
  attachments,
}: Pick<AgentText, 'fragments' | 'attachments'>): (ExpandedFragment | Attachment)[] {
  return [...fragments, ...attachments];
}
