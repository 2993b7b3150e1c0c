import { join } from 'node:path';
import { compareNaturally } from '../../base/order.js';
import { isSkippedByRuntime, RUNTIMES } from '../../targets/detect.js';
import type { Reader } from '../read/reader.js';

/** `skill` is the main file of the skill that a folder or a file belongs to, unless it is that file. */
export interface Visitor {
  /** Whether to look into a folder below the top. */
  enters(folder: string, skill: string | undefined, isLink: boolean): boolean;
  onFile(file: string, skill: string | undefined): void;
  /** Without it, a folder that cannot be read ends the walk. */
  onUnreadable?(folder: string, error: unknown): void;
}

function isSkillFile(name: string): boolean {
  return RUNTIMES.some(({ kind, fileName }) => kind === 'folder' && fileName?.test(name));
}

/** Visits the files under a folder in natural order. It stays out of packages, git's folder and loops of links. */
export function walk(top: string, visitor: Visitor, reader: Reader): void {
  function visitEntries(folder: string, above: readonly string[], outerSkill: string | undefined): void {
    const real = reader.realPath(folder);
    const entries = [...(reader.files.list(real) ?? [])].sort(([a], [b]) => compareNaturally(a, b));
    const main = entries.find(([name]) => isSkillFile(name))?.[0];
    const skill = main ? join(folder, main) : outerSkill;
    for (const [name, { kind, path: realEntry }] of entries) {
      const path = join(folder, realEntry.slice(real.length));
      if (kind === 'file' || (kind === 'link' && !reader.isFolder(path)))
        visitor.onFile(path, name === main ? undefined : skill);
      else if (name !== 'node_modules' && name !== '.git' && !isSkippedByRuntime(path))
        enter(path, [...above, real], skill, kind === 'link');
    }
  }

  function enter(folder: string, above: readonly string[], skill: string | undefined, isLink: boolean): void {
    try {
      if (above.includes(reader.realPath(folder))) return;
      if (folder === top || visitor.enters(folder, skill, isLink)) visitEntries(folder, above, skill);
    } catch (error) {
      if (!visitor.onUnreadable) throw error;
      visitor.onUnreadable(folder, error);
    }
  }

  enter(top, [], undefined, false);
}
