import type { Report } from '../../base/diagnostic.js';
import type { Files } from '../../base/files/file-system.js';
import type { Field } from '../../base/yaml/field.js';
import type { Attachment, ExpandedFragment } from './agent.js';

import type { AgentSpec, FilePlace, Manifest, TargetUse } from './manifest.js';
import type { Prompt } from './output.js';

import type { Segment } from './segments.js';
import type { TargetTraits } from './target-traits.js';

export interface TargetContext {
  readonly agent: AgentSpec;
  readonly manifest: Manifest;
  /** Validated. */
  readonly options: Field;
  /** Whether `options` are the frontmatter of the agent's source, which is written as it was typed. */
  readonly isTyped: boolean;
  /** The main file, from the manifest's folder. */
  readonly path: string;
  /** With default flags, and placeholders already in the runtime's own spelling. */
  readonly prompt: Prompt;
  /** For a target that runs Jinja: the prompt with the branches that its runtime decides. */
  readonly branches: readonly Segment[];
  readonly fragments: readonly ExpandedFragment[];
  readonly attachments: readonly Attachment[];
  /** The words of the banner that the file will get, if `banner` asks for one. */
  readonly banner: string | undefined;
  /** Whether a path from the manifest's folder is a file, a folder or an output. */
  readonly exists: (path: string) => boolean;
  /** The project's files, and the real paths of all outputs, which must not be read. */
  readonly files: Files;
  readonly outputPaths: ReadonlySet<string>;
  readonly report: Report;
}

export type Targets = ReadonlyMap<string, Target>;

/** How to write for one runtime. */
export interface Target extends TargetTraits {
  /** The main file's content, then each companion's. */
  write(context: TargetContext): readonly (readonly Segment[])[];
}

/** All that is said of when an agent loads, and of the tools that it has. */
export interface Statements {
  readonly agent: AgentSpec;
  /** The frontmatter of its source, as the settings of the target that it was written for, and that file's place. */
  readonly source: (TargetUse & { readonly path?: string | undefined }) | undefined;
  /** Those whose settings promptc writes. */
  readonly targets: readonly TargetUse[];
}

export interface Carried {
  readonly globs: Field | undefined;
  /** By target: the options that it gets beside its own. */
  readonly options: ReadonlyMap<string, Readonly<Record<string, unknown>>>;
}

/** What the compiler is told of all runtimes together. */
export interface Runtimes {
  /** The file that makes its folder an agent, with side files. */
  readonly folderFile: string;
  /** The path is from `root`. */
  placeOf(path: string): FilePlace;
  /** The target that frontmatter with these keys was written for. */
  targetOf(settings: Field): string | undefined;
  carryOver(statements: Statements, report: Report): Carried;
}
