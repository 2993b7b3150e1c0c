// What the server sends and the page shows.

import type { Diagnostic } from '../base/diagnostic.js';
import type { FilePosition } from '../base/source-file.js';
import type { Segment } from '../compiler/model.js';
import type { Explanation } from '../report/explain/explain.js';
import type { FlagValue } from '../runtime/format.js';
import type { AgentReport, Change, Edit, Status } from '../snapshot/result.js';

/** A run-time flag's name follows this in a query. */
export const FLAG_PREFIX = 'flag.';

/** How often the server shows open pages that it still runs. */
export const HEARTBEAT_MS = 1000;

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
  /** Absent if an error stopped the agent's compilation. */
  readonly tokens: number | undefined;
  readonly tokenDelta: number;
}

export interface Overview extends ProblemCounts {
  readonly project: string;
  /** The `file:` URL of the manifest's folder, which all paths start from. */
  readonly folder: string;
  /** With `stale`, the manifest cannot be read, and the views show the last one that could. */
  readonly state: 'building' | 'ok' | 'failed' | 'stale';
  /** The git operation that the watcher is waiting for. */
  readonly waitingFor: string | undefined;
  /** Whether an error concerns the whole project, so that no agent is known to be free of problems. */
  readonly hasProjectError: boolean;
  readonly agents: readonly AgentSummary[];
  readonly removedAgents: readonly string[];
}

export interface Source extends FilePosition {
  /** The includes that brought the text in, innermost first. */
  readonly includedAt: readonly FilePosition[];
  /** Where a var gets its value. */
  readonly definedAt?: FilePosition;
}

/** A sentence, or the part of one that has one source and stands on one line. */
export interface Run {
  readonly kind: Segment['kind'];
  readonly text: string;
  /** Of a var or a placeholder. */
  readonly name?: string;
  readonly source?: Source;
}

/** An `if`, `elif` or `else`. */
export interface BranchNote {
  /** The index of the block's line that it stands above. */
  readonly line: number;
  readonly tag: string;
  readonly source: FilePosition;
  /** With `varies`, it depends on the item of a loop. */
  readonly state: 'on' | 'off' | 'varies';
  readonly reason: string;
}

/** A fragment, a message or a template. The runs of the fragments, joined, are the system prompt. */
export type Block = Explanation['sections'][number] & {
  readonly runs: readonly Run[];
  readonly includes: readonly string[];
  readonly change: Change | undefined;
  readonly branches: readonly BranchNote[];
  /** `user`, `assistant` or `template`. A fragment has none. */
  readonly role?: string;
};

/** A run-time flag, or a run-time value that the agent tests. Its values are spelt as in a query. */
export interface Switch {
  readonly name: string;
  readonly value: FlagValue;
  readonly values: readonly FlagValue[];
  /** Whether another value than the default was asked for. */
  readonly isSwitched: boolean;
  /** Whether the target overrules the choice, since its runtime cannot supply the value. */
  readonly isFixed: boolean;
}

/** A fragment or a tool that counts towards a budget. `tokens` includes `reserved`. */
export interface BudgetItem {
  readonly file: string;
  readonly tokens: number;
  readonly reserved: number;
}

/** `used` is the worst case, which the build checks, and `usedNow` is for the chosen flags and target. */
export type Budget = Explanation['budgets'][number] & {
  readonly usedNow: number;
  readonly reservedNow: number;
  /** The switches that give the worst case, by their keys in a query. */
  readonly worstSwitches: Readonly<Record<string, string>>;
  /** What the worst case holds, largest first. It is empty unless the budget is exceeded. */
  readonly toCut: readonly BudgetItem[];
};

export interface ValuesPanel {
  readonly cases: readonly string[];
  readonly templates: readonly string[];
  /** Each is empty unless one is chosen. */
  readonly chosenCase: string;
  readonly template: string;
  /** The chosen case's values and flags. */
  readonly caseJson: string;
  /** A value of the right type for each placeholder that the agent uses. Empty if it uses none. */
  readonly exampleJson: string;
  /** With `refused`, the text stays unfilled, and `notes` says why. */
  readonly state: 'empty' | 'filled' | 'refused';
  /** Otherwise they say which values were cut or escaped. */
  readonly notes: readonly string[];
}

export interface AgentView extends Omit<Explanation, 'sections' | 'budgets'> {
  readonly description: string | undefined;
  readonly tokenizer: string;
  /** Empty for system_prompt.md. */
  readonly target: string;
  readonly targets: readonly string[];
  readonly switches: readonly Switch[];
  readonly blocks: readonly Block[];
  readonly budgets: readonly Budget[];
  readonly values: ValuesPanel;
  /** The whole text, with its messages, as `promptc render` prints it. */
  readonly transcript: string;
}

export interface OutputFile {
  readonly path: string;
  /** Their texts, joined, are the file's content. */
  readonly runs: readonly Run[];
  /** The content is only promptc's block in a file of the user's. */
  readonly isManaged: boolean;
  /** Whether the file holds this content now. */
  readonly isOnDisk: boolean;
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
  /** False if errors may hide some uses. */
  readonly isComplete: boolean;
}

/** The answer of `/api/NAME`, by name. `null` means that no such agent was compiled. */
export interface Api {
  readonly overview: Overview;
  readonly problems: Slice<Diagnostic>;
  readonly agent: AgentView | null;
  readonly files: readonly OutputFile[] | null;
  readonly changes: Changes;
  readonly usage: Usage;
}
