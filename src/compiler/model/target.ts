import type { Report } from '../../base/diagnostic.js';
import type { Located } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { optional, type Schema } from '../../base/yaml/shapes.js';
import type { YamlNode } from '../../base/yaml/tree.js';
import type { Attachment, ExpandedFragment } from './agent.js';
import type { AgentSpec, Manifest, Placeholder, TargetUse } from './manifest.js';
import type { Prompt } from './output.js';
import type { RuntimeFacts } from './runtime-facts.js';
import type { Segment } from './segments.js';

export interface Option {
  readonly schema: Schema;
  /** One line, for schema.json and editors. */
  readonly description?: string;
  /** Its value as a setting of the runtime. Absent for an option that is promptc's own. */
  readonly read?: (field: Field) => unknown;
  /** Corrects the merge of a parent's map and its child's, where their order has a meaning. */
  readonly reorder?: (merged: YamlNode, parent: YamlNode, child: YamlNode) => YamlNode;
}

export type Options = Readonly<Record<string, Option>>;

export function schemasOf(options: Options): Record<string, Schema> {
  return Object.fromEntries(
    Object.entries(options).map(([key, { schema, description }]) => [key, optional(schema, description)]),
  );
}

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
  readonly tools: readonly Attachment[];
  readonly reminders: readonly Attachment[];
  readonly templates: readonly Attachment[];
  /** The words of the banner that the file will get, if `banner` asks for one. */
  readonly banner: string | undefined;
  /** Whether a path from the manifest's folder is a file, a folder or an output. */
  readonly exists: (path: string) => boolean;
  readonly report: Report;
}

export type Targets = ReadonlyMap<string, Target>;

/** How a file holds a comment. `markdown` uses the frontmatter if there is any, and `html` stays out of it. */
export type CommentStyle = 'markdown' | 'html' | 'hash' | 'slashes' | 'jinja' | 'none';

/** How a file that is all data is laid out, so that `pull` and the reports can read it. */
export type DataFormat =
  | { readonly language: 'toml'; readonly promptKey: string }
  /** The prompt is in a companion. */
  | { readonly language: 'yaml'; readonly settingsKey?: string }
  | { readonly language: 'json' };

/** How to write for one runtime. */
export interface Target {
  readonly options: Options;
  /** The main file, from `root`. */
  defaultPath(agent: string): string;
  /** Extensions of the files that go beside the main one, under the same name. */
  readonly companions?: readonly string[];
  /** Globs of source files that are copied into the main file's folder. */
  sideFiles?(options: Field): readonly Located<string>[];
  /** For the banner in the main file, then in each companion. The default is `markdown`. */
  readonly comments?: readonly CommentStyle[];
  /** Of the main file, unless it is text with frontmatter. */
  readonly dataFormat?: DataFormat;
  /** The runtime's own way to write a placeholder, if it has one. */
  variable?(placeholder: Placeholder, options: Field): string | undefined;
  /** Names that the runtime itself fills in as `${NAME}`, so that they are no unknown placeholders. */
  readonly runtimeVariables?: readonly string[];
  /** Keeps run-time flags and placeholders open, and lives in `outDir`. */
  readonly isRenderedLater?: boolean;
  readonly runsJinja?: boolean;
  readonly facts?: RuntimeFacts;
  /** Present if the content is only a block in a file of the user's. */
  managed?(options: Field, path: string): { readonly maxBytes: number | undefined } | undefined;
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
  /** The target that frontmatter with these keys was written for. */
  targetOf(settings: Field): string | undefined;
  carryOver(statements: Statements, report: Report): Carried;
}
