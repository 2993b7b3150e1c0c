import type { Located } from '../base/source-file.js';
import type { RepoFile } from '../loading/repo-file.js';
import type { Repository } from '../loading/repository.js';
import type { Survey } from '../loading/survey.js';
import type { CountTokens } from '../runtime/estimate-tokens.js';

export interface Removal {
  readonly commit: string;
  /** In seconds since 1970. */
  readonly time: number;
}

/** What git remembers of paths, which are from the repository's top. */
export interface PathHistory {
  /** The newest removal of each file, newest first. */
  readonly removed: ReadonlyMap<string, Removal>;
  /** When each file was first added. */
  readonly added: ReadonlyMap<string, number>;
  /** The new path of each file that a commit renamed. */
  renamesIn(commit: string): ReadonlyMap<string, string>;
  /** Those of these paths that git ignores today. */
  ignored(paths: readonly string[]): ReadonlySet<string>;
}

/** An agent file, or a file that one brings in. */
export interface Checked {
  readonly file: RepoFile;
  /** The target that reads files like it. */
  readonly target: string;
  /** The folder of the skill that it is, or belongs to. */
  readonly skill: string | undefined;
}

/** What the checks of a whole repository look at. */
export interface View {
  readonly repository: Repository;
  /** The top, and each folder with agent files. */
  readonly folders: readonly string[];
  /** One for each runtime in use. */
  readonly surveys: readonly Survey[];
  readonly checked: readonly Checked[];
  readonly budget: Located<number> | undefined;
  readonly count: CountTokens;
  /** Reading it is slow, so only a check that has found something missing asks for it. */
  history(): PathHistory;
}
