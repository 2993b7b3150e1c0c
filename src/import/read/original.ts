import type { SourceFile, Span } from '../../base/source-file.js';

export type Settings = Record<string, unknown>;

/** The text that becomes one fragment. */
export interface Section {
  readonly name: string;
  readonly extension: string;
  readonly text: string;
  readonly at: Span;
}

/** A prompt, and the sections that give it back when they are joined with these settings. */
export interface Body {
  readonly text: string;
  readonly sections: readonly Section[];
  readonly separator: string;
  readonly trims: boolean;
}

export interface Runtime {
  readonly target: string;
  /** The name that the runtime knows the agent by, for the targets that write one. */
  readonly name?: string | undefined;
  readonly options: Settings;
  /** Whether the file is in a place where its runtime looks for it. */
  readonly isAtHome: boolean;
  /** Where it goes otherwise, from `root`. */
  readonly usualPath: string;
}

/** Paths are absolute. */
export interface KimiRelations {
  readonly promptFile: string;
  readonly args: ReadonlyMap<string, string>;
  readonly parent: string | undefined;
  readonly subagents: readonly { readonly name: string; readonly file: string; readonly description: string }[];
}

/** An existing prompt, as read. It becomes one agent. */
export interface Original {
  /** Absolute. A folder, for section files without a template. */
  readonly file: string;
  /** From the manifest's folder. */
  readonly path: string;
  readonly name: string;
  readonly description?: string | undefined;
  readonly body: Body;
  readonly runtime?: Runtime | undefined;
  readonly kimi?: KimiRelations;
}

export interface Skipped {
  readonly path: string;
  readonly reason: string;
}

export function spanFrom(source: SourceFile, start: number): Span {
  return { source, start, end: source.text.length };
}
