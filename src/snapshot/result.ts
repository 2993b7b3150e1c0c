import type { Diagnostic } from '../base/diagnostic.js';

export type Status = 'added' | 'changed' | 'unchanged' | 'removed';

export interface Change {
  readonly kind: 'added' | 'removed' | 'moved' | 'changed';
  /** A fragment's section, or a kind and a name, as in `tool:bash`, `message:user` or `flag:has_git`. */
  readonly section: string;
  readonly file: string;
  readonly tokenDelta: number;
}

export interface AgentReport {
  readonly name: string;
  readonly status: Status;
  /** Of system_prompt.md; 0 for a removed agent. */
  readonly tokens: number;
  /** 0 for an added agent. */
  readonly previousTokens: number;
  /** How many leading tokens are as before, which is what a provider's prompt cache keeps. */
  readonly unchangedTokens: number;
  readonly changes: readonly Change[];
  readonly outputs: readonly { readonly path: string; readonly status: Status }[];
}

export interface WordRun {
  readonly kind: 'same' | 'added' | 'removed';
  readonly text: string;
}

/** Neighbouring lines that changed. It is listed once, however many agents it reaches. */
export interface Edit {
  readonly file: string;
  readonly line: number;
  /** The nearest heading above it or, for a condition, a trigger or a default, what that belongs to. */
  readonly heading?: string;
  readonly tokenDelta: number;
  readonly agents: readonly string[];
  /** The old lines are the runs that are not `added`, and the new lines those that are not `removed`. */
  readonly words: readonly WordRun[];
}

export interface Comparison {
  /** Empty if the sources have errors. */
  readonly agents: readonly AgentReport[];
  readonly edits: readonly Edit[];
}

/** What `build`, `check` and `diff` return, and `--format json` prints. Paths are from the manifest's folder. */
export interface Result extends Comparison {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  readonly written: readonly string[];
  readonly removed: readonly string[];
  /** Files that were replaced or removed after a copy was saved. */
  readonly backups: readonly {
    readonly path: string;
    readonly copy: string;
    /** For an output that a git merge had changed: its lines that the new text lacks, such as edits made by hand. */
    readonly droppedLines?: readonly string[];
  }[];
  /** With `fix`: the mistakes that were corrected, located as they were before. `written` has their files. */
  readonly fixed?: readonly Diagnostic[];
  /** From `diff`, if there are any: outputs that were edited since they were built. */
  readonly edited?: readonly string[];
  /** From `check`, if there are any: files that a build would change, but that are no drift since git ignores them. */
  readonly staleIgnored?: readonly string[];
}

export function resultOf(diagnostics: readonly Diagnostic[], ok: boolean): Result {
  return { ok, diagnostics, agents: [], edits: [], written: [], removed: [], backups: [] };
}
