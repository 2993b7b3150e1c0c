// How a target describes its runtime's existing files, so that `import` can find and read them.
import type { Report } from '../../base/diagnostic.js';
import type { SourceFile } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import type { Target } from '../../compiler/model.js';
import type { Token } from './token.js';

/** Keys and values as a manifest holds them. */
export type Data = Record<string, unknown>;

export interface RuntimeTarget extends Target {
  /** Absent if the target's files are never imported. */
  readonly reading?: Reading;
}

/**
 * `{}` describes Markdown files that lie at the target's `defaultPath`, are named by their file, and have the
 * target's options as frontmatter. A file is recognized by `place`, else `fileName`, `ownKeys` and `resembles`.
 */
export interface Reading {
  /** The paths at which the runtime finds such a file, from a project's root, if `defaultPath` does not give all. */
  readonly place?: RegExp;
  /** The file names that tell the runtime in any folder. */
  readonly fileName?: RegExp;
  /** Frontmatter keys that no other runtime has. */
  readonly ownKeys?: readonly string[];
  /** The last guess, for frontmatter that has no runtime's own keys. */
  resembles?(settings: Field): boolean;

  /**
   * - `named`: the `name` setting names the agent, and a file with no frontmatter is no agent.
   * - `folder`: the same, but the agent is a folder that holds this file and its side files.
   * - `instructions`: all of the file is text, for the folder that it is in.
   */
  readonly kind?: 'named' | 'folder' | 'instructions';
  /** The names that the target accepts. */
  readonly nameRule?: RegExp;
  /** The variables that the runtime fills in as `${name}`, each with the built-in placeholder that it stands for. */
  readonly variables?: ReadonlyMap<string, string | undefined>;
  /** Options that the original has no setting for. Each gives the value that its text needs, if any. */
  readonly addedOptions?: Readonly<Record<string, (imported: ImportedFile) => unknown>>;
  /** Warns of what will not be the same after the import. */
  check?(imported: ImportedFile): void;

  /** Files of an older format at a project's top. They are listed, and imported only by name. */
  readonly oldFiles?: readonly string[];
  /** Folders that are never entered, from a project's root. */
  readonly skippedFolders?: readonly string[];
  /** Present if the files that `fileName` matches are not Markdown. */
  readonly format?: DefinitionFormat;
}

/** Reads existing files by absolute path. */
export interface FileReader {
  readonly report: Report;
  /** The path as messages show it. */
  pathOf(file: string): string;
  realPath(file: string): string;
  namesIn(folder: string): string[];
  bytes(file: string): Uint8Array | undefined;
  /** Nothing if the file is missing, or is not text, which is reported. */
  source(file: string): SourceFile | undefined;
}

/** An original that has been given its place in the project. */
export interface ImportedFile {
  readonly file: string;
  readonly name: string;
  /** Its prompt. */
  readonly text: string;
  /** The file that the target will write, from `root`. */
  readonly builtPath: string;
  readonly builtFile: string;
  readonly reader: FileReader;
  /** Where another original will be built, or its own place if it is not imported. */
  builtFileOf(original: string): string;
  warn(message: string, help: string): void;
}

/** A format of agent files with a reader of its own. */
export interface DefinitionFormat {
  /** A cheap test, so that a folder's other files with that extension are skipped without an error. */
  isAgentFile(text: string): boolean;
  /** Nothing if it cannot be imported, which is reported. */
  read(file: string, reader: FileReader): Definition | undefined;
  /** The paths of the files that an agent file builds on, as typed. */
  dependenciesIn(text: string): string[];
  /** Whether a plain prompt is one of the runtime's Jinja templates, without its agent file. */
  isTemplate?(text: string): boolean;
}

/** An agent as such a file defines it. Paths are absolute. */
export interface Definition {
  /** The name that the file itself gives, and the one in effect, which may be inherited. */
  readonly ownName: string | undefined;
  readonly name: string | undefined;
  readonly options: Data;
  readonly promptFile: string;
  readonly prompt: SourceFile;
  /** The values that the prompt is filled with. */
  readonly vars: ReadonlyMap<string, string>;
  readonly parent: string | undefined;
  readonly subagents: readonly { readonly name: string; readonly file: string }[];
  /** A part of the prompt, as the runtime reads it. */
  tokensIn(text: string): Token[];
  /** The options that depend on the agent's place, and on which of `vars` the manifest holds. */
  placedOptions(imported: ImportedFile, manifestVars: ReadonlySet<string>): Data;
}
