import { posix } from 'node:path';
import type { Report } from '../../base/diagnostic.js';
import { globTest, isGlob } from '../../base/files/glob.js';
import type { Located } from '../../base/source-file.js';
import type { SourceRef } from '../model/fragment.js';
import type { AgentSpec } from '../model/manifest.js';
import { leadsOutside, normalizeName, OUTSIDE, passedOverHelp, type SourceTree } from './source-tree.js';

/** A file to copy, and its place beside the target's main file. */
interface SideFile extends Located<string> {
  readonly ref: SourceRef;
}

/** The folder in which a path or a glob starts, with its slash. */
function fixedFolderOf(pattern: string): string {
  const folders = pattern.split('/').slice(0, -1);
  const firstGlob = folders.findIndex(isGlob);
  return (firstGlob === -1 ? folders : folders.slice(0, firstGlob)).map((folder) => `${folder}/`).join('');
}

/** Finds the files that a target's `files` names, in the project's sources. */
export class SideFileFinder {
  readonly #tree: () => SourceTree;
  readonly #isGenerated: (realPath: string) => boolean;

  constructor(tree: () => SourceTree, isGenerated: (realPath: string) => boolean) {
    this.#tree = tree;
    this.#isGenerated = isGenerated;
  }

  #matches({ value, at }: Located<string>, report: Report): readonly SourceRef[] {
    const tree = this.#tree();
    const file = tree.find(value);
    if (file === OUTSIDE) report(leadsOutside(value, at));
    if (file) return file === OUTSIDE ? [] : [file];
    const glob = tree.isFolder(value) ? posix.join(value, '**') : value;
    const found = isGlob(glob) ? tree.glob(glob, this.#isGenerated, { fileName: /./ }) : undefined;
    for (const problem of found?.problems ?? []) report({ ...problem, at });
    if (found?.isOverLimit) {
      report({ code: 'limit-exceeded', at, message: `\`${value}\` leads to too many files`, help: 'narrow it' });
      return [];
    }
    if (!found?.refs.length && !found?.problems.length) {
      const help = found?.ignored[0]
        ? passedOverHelp(found.ignored[0])
        : 'write it as the path of a fragment is written, from `sources`';
      report({ code: 'fragment-missing', at, message: `\`${value}\` matches no file`, help });
    }
    return found?.refs ?? [];
  }

  /**
   * A file keeps its path from the nearest of the agent's fragments above it, so that the fragment's links still work.
   * Any other file keeps its path from the folder in which its glob starts.
   */
  find(patterns: readonly Located<string>[], agent: AgentSpec, report: Report): SideFile[] {
    if (!patterns.length) return [];
    const fragments = agent.entries.map(({ path }) => ({ ...path, value: normalizeName(path.value) }));
    const homes = fragments.map(({ value }) => fixedFolderOf(value)).sort((a, b) => b.length - a.length);
    const negated = patterns.filter(({ value }) => value.startsWith('!'));
    const leftOut = [
      ...fragments.map((path) => globTest(path, () => {})),
      ...negated.map(({ value, at }) => globTest({ value: normalizeName(value.slice(1)), at }, report)),
    ];
    const found = new Map<string, SideFile>();
    for (const pattern of patterns.filter((each) => !negated.includes(each))) {
      for (const ref of this.#matches(pattern, report)) {
        if (leftOut.some((matches) => matches(ref.name))) continue;
        const isHome = (folder: string): boolean =>
          ref.name.startsWith(folder) && !ref.name.startsWith('../', folder.length);
        const home = homes.find(isHome) ?? fixedFolderOf(normalizeName(pattern.value));
        found.set(ref.name, { ref, value: ref.name.slice(home.length), at: pattern.at });
      }
    }
    return [...found.values()];
  }
}
