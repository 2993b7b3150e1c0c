// Finds the files that may be agent files, by place and name alone.
import { basename, dirname, join } from 'node:path';
import { decode } from '../../base/decode.js';
import { compareNaturally } from '../../base/order.js';
import { placeOf, RUNTIME_FOLDERS, runtimeByFileName } from '../../targets/detect.js';
import { GEMINI_COMMAND, OTHER_FOLDERS, OTHER_PROMPTS } from '../../targets/shared/other-prompts.js';
import { type Visitor, walk } from '../discover/walk.js';
import { pluginTarget } from '../read/plugins.js';
import type { Reader } from '../read/reader.js';

const HIDDEN_FOLDERS = [...RUNTIME_FOLDERS, ...OTHER_FOLDERS];
const MAY_BE_PROMPT = /\.(?:mdc?|toml|ya?ml)$|^\.\w+rules$/i;

/** A target's name, or `settings` for a file that only its frontmatter can tell, or `toml` for a Gemini command. */
export type Guess = string;

export interface Found {
  readonly file: string;
  readonly target: Guess;
  /** The main file of the skill whose folder it is in. */
  readonly skill: string | undefined;
}

/** The target that a file's place and name point to. */
export function guessTarget(file: string, reader: Reader): Guess | undefined {
  const path = file.replaceAll('\\', '/');
  if (GEMINI_COMMAND.test(path)) return 'toml';
  const runtime = placeOf(file)?.reading ?? runtimeByFileName(file);
  if (runtime?.format) {
    const mayBeAgent = placeOf(file) ?? /(?:^|\/)agents?[./]/.test(reader.pathOf(file));
    const text = mayBeAgent ? decode(reader.bytes(file)) : '';
    return text && runtime.format.isAgentFile(text) ? runtime.target : undefined;
  }
  if (runtime) return runtime.target;
  if (OTHER_PROMPTS.test(path)) return 'markdown';
  if (!path.endsWith('.md')) return undefined;
  return pluginTarget(file, reader) ?? (/\/agents\/[^/]+$/.test(path) ? 'settings' : undefined);
}

/** Links are followed only where a runtime would look, since others lead to files that are found anyway. */
function isRuntimePlace(path: string): boolean {
  return [basename(path), basename(dirname(path)), basename(dirname(dirname(path)))].some((name) =>
    HIDDEN_FOLDERS.includes(name),
  );
}

export interface Boundaries {
  /** Whether to stay out of a folder below the top, given the names in it. */
  isClosed(folder: string, names: readonly string[]): boolean;
  onUnreadable(folder: string, error: unknown): void;
}

/** Searches a folder, in natural order. Other repositories inside it are not entered. */
export function search(top: string, boundaries: Boundaries, reader: Reader): Found[] {
  const found: Found[] = [];
  const visitor: Visitor = {
    enters(folder, _skill, isLink) {
      const isHidden = basename(folder).startsWith('.') && !HIDDEN_FOLDERS.includes(basename(folder));
      if ((isHidden && !reader.isFolder(join(folder, 'skills'))) || (isLink && !isRuntimePlace(folder))) return false;
      const names = reader.namesIn(folder);
      return !names.includes('.git') && !boundaries.isClosed(folder, names);
    },
    onFile(file, skill) {
      const target = MAY_BE_PROMPT.test(basename(file)) ? guessTarget(file, reader) : undefined;
      // A repository may be one skill as a whole, and still have agent files of its own.
      if (target) found.push({ file, target, skill: skill && dirname(skill) === top ? undefined : skill });
    },
    onUnreadable: (folder, error) => boundaries.onUnreadable(folder, error),
  };
  walk(top, visitor, reader);
  return found.sort((a, b) => compareNaturally(a.file, b.file));
}
