// What an import is given, and what it gives back.
import type { Diagnostic } from '../base/diagnostic.js';
import type { Host } from '../base/files/host.js';
import type { CompileInput } from '../compiler/index.js';
import type { IgnoredByGit } from './discover/private-files.js';
import type { Skipped } from './read/original.js';

export interface ImportInput {
  readonly host: Host;
  /** Absolute. */
  readonly paths: readonly string[];
  /** Globs of the files to leave out, from the manifest's folder. */
  readonly exclude: readonly string[];
  readonly manifestName: string;
  /** File names that mark a folder as another project, which adoption stays out of. */
  readonly projectMarkers: readonly string[];
  /** What a new manifest starts with. */
  readonly manifestHead: string;
  readonly lockName: string;
  readonly lock: string | undefined;
  /** Whether Jinja templates were rendered with `trim_blocks` and `lstrip_blocks`. */
  readonly trimsBlocks?: boolean;
  readonly strict: boolean;
  readonly ignoredByGit: IgnoredByGit;
  readonly modeOf?: (realPath: string) => number | undefined;
  readonly tokenizer: CompileInput['tokenizer'];
  readonly onProgress: (activity: string) => void;
}

interface ImportedAgent {
  readonly name: string;
  readonly from: string;
  readonly target: string | null;
  readonly fragments: readonly string[];
}

/** Paths are from the manifest's folder. */
export interface ImportSummary {
  readonly imported: readonly ImportedAgent[];
  readonly skipped: readonly Skipped[];
  /** The new fragments that several agents list. */
  readonly shared: readonly string[];
  /** The placeholders that were declared. */
  readonly placeholders: readonly string[];
  /** The application's own filters that were declared. */
  readonly filters: readonly string[];
  /** The originals that the next build backs up and replaces. */
  readonly replaces: readonly string[];
}

export type Plan<Summary> = Summary & {
  readonly ok: boolean;
  readonly diagnostics: readonly Diagnostic[];
  /** By real path. The manifest is last, so that an interrupted import leaves a project that still builds. */
  readonly writes: ReadonlyMap<string, string>;
  /** For each of `writes` that holds text of originals, their paths from the manifest's folder. */
  readonly copiedFrom?: ReadonlyMap<string, readonly string[]>;
};

export type ImportPlan = Plan<ImportSummary>;
