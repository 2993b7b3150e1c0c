// What the server sends and the page shows.

import type { Diagnostic } from '../base/diagnostic.js';
import type { Segment } from '../compiler/index.js';
import type { Explanation } from '../report/explain/explain.js';
import type { FlagValue } from '../runtime/format.js';
import type { AgentReport, Change, Edit, Status } from '../snapshot/result.js';

/** A run-time flag's name follows this in a query. */
export const FLAG_PREFIX = 'flag.';

/** A stretch of a list that may be too long to send whole. */
export interface Slice<Item> {
  readonly items: readonly Item[];
  readonly start: number;
  /** The most items that one slice holds. */
  readonly size: number;
  readonly total: number;
}

export interface ProblemCounts {
  readonly errors: number;
  readonly warnings: number;
}

/** Status and delta are against the start of watching. */
export interface AgentSummary extends ProblemCounts {
  readonly name: string;
  readonly status: Status;
  readonly tokens: number;
  readonly tokenDelta: number;
}

export interface Overview extends ProblemCounts {
  readonly project: string;
  readonly state: 'building' | 'ok' | 'failed';
  /** Of the last good build. */
  readonly agents: readonly AgentSummary[];
}

export interface Run {
  readonly kind: Segment['kind'];
  readonly text: string;
  /** Of a var or a placeholder. */
  readonly name?: string;
  readonly file?: string;
  readonly line?: number;
}

/** A fragment in the prompt. The runs of all blocks, joined, are the prompt. */
export type Block = Explanation['sections'][number] & {
  readonly runs: readonly Run[];
  readonly includes: readonly string[];
  readonly change: Change | undefined;
};

export interface Switch {
  readonly name: string;
  readonly value: FlagValue;
  readonly default: FlagValue;
  readonly values: readonly FlagValue[];
}

/** `used` is the worst case, which the build checks, and `usedNow` is for the chosen flags and target. */
export type Budget = Explanation['budgets'][number] & { readonly usedNow: number; readonly reservedNow: number };

export interface AgentView extends Omit<Explanation, 'sections' | 'budgets'> {
  readonly description: string | undefined;
  readonly tokenizer: string;
  /** Empty for system_prompt.md. */
  readonly target: string;
  readonly targets: readonly string[];
  readonly switches: readonly Switch[];
  readonly blocks: readonly Block[];
  readonly budgets: readonly Budget[];
}

export interface OutputFile {
  readonly path: string;
  readonly content: string;
  /** The content is only promptc's block in a file of the user's. */
  readonly isManaged: boolean;
}

export interface Changes {
  readonly agents: Slice<Omit<AgentReport, 'outputs'>>;
  readonly edits: Slice<Edit>;
}

/** `conditional` is up to a run-time flag or the target. */
export type Use = 'always' | 'conditional';

export interface UsageRow {
  readonly file: string;
  readonly users: number;
  /** One for each agent in the slice. */
  readonly uses: readonly (Use | null)[];
}

export interface Usage {
  readonly agents: Slice<string>;
  readonly rows: Slice<UsageRow>;
}

/** The answer of `/api/NAME`, by name. `null` means that the last good build has no such agent. */
export interface Api {
  readonly overview: Overview;
  readonly problems: Slice<Diagnostic>;
  readonly agent: AgentView | null;
  readonly files: readonly OutputFile[] | null;
  readonly changes: Changes;
  readonly usage: Usage;
}
