import type { Problem } from '../../base/diagnostic.js';
import type { Located, Range, SourceFile, Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import type { RootNode } from './tree.js';

/** One test in a `when` or `unless`. */
export interface Requirement {
  /** A flag's name, `tool`, `target` or `has`. */
  readonly key: Located<string>;
  /** Any may match. Absent for a bare name. */
  readonly values?: readonly Located<string>[];
  readonly isNegated: boolean;
}

export interface Frontmatter {
  readonly bodyStart: number;
  /** All of it, other tools' keys too. */
  readonly data: Field | undefined;
  readonly section: string | undefined;
  readonly category: string | undefined;
  readonly requirements: readonly Requirement[];
  /** Names that are never placeholders here, or true for no placeholders and no includes. */
  readonly literal: ReadonlySet<string> | true;
  /** Present in an agent's `source`: syntax that starts with one of these texts is text. */
  readonly literalTexts?: readonly string[];
  /** Absent if the frontmatter leaves it to the manifest. */
  readonly hasLogicInCode?: boolean | undefined;
  /** The codes of the warnings that are allowed in this file. */
  readonly allowed: readonly Located<string>[];
}

/** What can be known of a text without knowing the agent. */
export interface Fragment extends Frontmatter {
  readonly source: SourceFile;
  readonly tree: RootNode;
  /** Whether it is read as Jinja2 reads a template, and not as Markdown. */
  readonly isJinja: boolean;
  /** Whether the tree has a tag. */
  readonly hasTags: boolean;
  readonly problems: readonly Problem[];
  /** Whether the text was decoded from a YAML value or an XML element, and so is no slice of a file. */
  readonly isSnippet: boolean;
  /** Where a range of `source` stands in the file that the author edits. */
  readonly spanOf: (range: Range) => Span;
}

/** One of the folders under `sources`. */
export interface Layer {
  /** From the manifest's folder. */
  readonly path: string;
  readonly realPath: string;
  readonly packageName?: string;
  /** Such as `npm:@acme/prompts/core`. Unlike `path`, it is the same wherever the package is installed. */
  readonly packagePath?: string;
}

export interface SourceRef {
  /** From `sources`, the same in every layer. */
  readonly name: string;
  /** From the manifest's folder. */
  readonly path: string;
  readonly realPath: string;
  readonly layer: Layer;
  /** For queries about the file. */
  readonly key: string;
}

export interface FragmentFile {
  readonly ref: Omit<SourceRef, 'layer' | 'key'>;
  readonly fragment: Fragment;
}
