import type { Located } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import { optional, type Schema } from '../../base/yaml/shapes.js';
import type { YamlNode } from '../../base/yaml/tree.js';
import type { RuntimeFacts } from './runtime-facts.js';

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

/** How a file holds a comment. `markdown` uses the frontmatter if there is any, and `html` stays out of it. */
export type CommentStyle = 'markdown' | 'html' | 'hash' | 'slashes' | 'jinja' | 'none';

/** How a file that is all data is laid out, so that `pull` and the reports can read it. */
export type DataFormat =
  | { readonly language: 'toml'; readonly promptKey: string }
  /** The prompt is in a companion. */
  | { readonly language: 'yaml'; readonly settingsKey?: string }
  | { readonly language: 'json' };

/** All that is known of a runtime before any text is written for it. */
export interface TargetTraits {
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
  variable?(
    placeholder: { readonly name: string; readonly aliases: readonly string[] },
    options: Field,
  ): string | undefined;
  /** Names that the runtime itself fills in as `${NAME}`, so that they are no unknown placeholders. */
  readonly runtimeVariables?: readonly string[];
  /** Keeps run-time flags and placeholders open, and lives in `outDir`. */
  readonly isRenderedLater?: boolean;
  readonly runsJinja?: boolean;
  readonly facts?: RuntimeFacts;
  /** Present if the content is only a block in a file of the user's. */
  managed?(options: Field, path: string): ManagedBlock | undefined;
}

export interface ManagedBlock {
  /** `true` for the one block of a file that has no name. */
  readonly name: string | true;
  /** Of the whole file. */
  readonly maxBytes: number | undefined;
}
