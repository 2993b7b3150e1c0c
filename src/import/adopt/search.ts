// Finds the files that may be agent files, by place and name alone.
import { basename, dirname, join } from 'node:path';
import { compareNaturally } from '../../base/order.js';
import { GEMINI_COMMAND, OTHER_FOLDERS, OTHER_PROMPTS } from '../../targets/shared/other-prompts.js';
import { isSkippedByRuntime, placeOf, RUNTIME_FOLDERS, RUNTIMES, runtimeByFileName } from '../read/detect.js';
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
    const text = mayBeAgent ? new TextDecoder().decode(reader.bytes(file)) : '';
    return text && runtime.format.isAgentFile(text) ? runtime.target : undefined;
  }
  if (runtime) return runtime.target;
  if (OTHER_PROMPTS.test(path)) return 'markdown';
  if (!path.endsWith('.md')) return undefined;
  return pluginTarget(file, reader) ?? (/\/agents\/[^/]+$/.test(path) ? 'settings' : undefined);
}

function isSkillFile(name: string): boolean {
  return RUNTIMES.some(({ kind, fileName }) => kind === 'folder' && fileName?.test(name));
}

/** Links are followed only where a runtime would look, since others lead to files that are found anyway. */
function isRuntimePlace(path: string): boolean {
  return [basename(path), basename(dirname(path)), basename(dirname(dirname(path)))].some((name) =>
    HIDDEN_FOLDERS.includes(name),
  );
}

export interface Boundaries {
  /** Whether to stay out of a folder below the top, given its real path and the names in it. */
  isClosed(folder: string, real: string, names: Pick<ReadonlySet<string>, 'has'>): boolean;
  onUnreadable(folder: string, error: unknown): void;
}

/** Searches a folder, in natural order. Other repositories inside it are not entered. */
export function search(top: string, boundaries: Boundaries, reader: Reader): Found[] {
  const found: Found[] = [];
  const walk: typeof enter = (folder, ...rest) => {
    try {
      enter(folder, ...rest);
    } catch (error) {
      boundaries.onUnreadable(folder, error);
    }
  };
  const enter = (folder: string, real: string, above: readonly string[], outerSkill: string | undefined): void => {
    if (above.includes(real)) return;
    const listing = reader.files.list(real) ?? new Map();
    if (
      above.length &&
      (listing.has('.git') || isSkippedByRuntime(folder) || boundaries.isClosed(folder, real, listing))
    )
      return;
    const main = above.length ? [...listing.keys()].find(isSkillFile) : undefined;
    const skill = main ? join(folder, main) : outerSkill;
    for (const [name, entry] of listing) {
      if (entry.kind === 'file' && !MAY_BE_PROMPT.test(name)) continue;
      const path = folder + entry.path.slice(real.length);
      if (entry.kind === 'folder' || (entry.kind === 'link' && reader.isFolder(path))) {
        const isHidden = name.startsWith('.') && !HIDDEN_FOLDERS.includes(name);
        if (name === 'node_modules' || name === '.git' || (isHidden && !reader.isFolder(join(path, 'skills'))))
          continue;
        if (entry.kind === 'folder') walk(path, entry.path, [...above, real], skill);
        else if (isRuntimePlace(path)) walk(path, reader.realPath(path), [...above, real], skill);
        continue;
      }
      const target = guessTarget(path, reader);
      if (target) found.push({ file: path, target, skill: name === main ? undefined : skill });
    }
  };
  walk(top, reader.realPath(top), [], undefined);
  return found.sort((a, b) => compareNaturally(a.file, b.file));
}
