import { posix } from 'node:path';
import type { ProjectTree } from '../../base/files/project-tree.js';
import { pathFrom } from '../../base/markdown/links.js';
import type { Mention } from './path-mentions.js';

export interface LinkFault {
  readonly cause: 'case' | 'moved' | 'missing';
  /** The path to write instead. */
  readonly meant?: string;
}

/** Names that many folders have, so that one elsewhere is no sign of a move. */
const COMMON_NAME = /^(?:index|main|readme|skill|agents|claude|package|tsconfig|config|types|utils|test)\./i;

/** The folders from which a runtime or a model may follow a path in this file. The file's own comes first. */
export function basesOf(file: string, roots: readonly (string | undefined)[]): string[] {
  const folder = posix.dirname(file);
  const aboveRuntimeFolder = /^(.*?)\/\.[^/]+\//.exec(file)?.[1];
  const skill = /^.*\/skills\/[^/]+(?=\/)/.exec(file)?.[0];
  return [...new Set([folder, skill, aboveRuntimeFolder, ...roots, '/'].flatMap((base) => base || []))];
}

export function leadsSomewhere(path: string, bases: readonly string[], tree: ProjectTree): boolean {
  return bases.some((base) => tree.has(tree.follow(base, path)));
}

/** In the case that the disk has, and otherwise as it was written. */
function respelt(written: string, actual: string): string {
  const names = actual.split('/');
  const parts = written.split('/').reverse();
  return parts
    .map((part) => (part && part.toLowerCase() === names.at(-1)?.toLowerCase() ? names.pop() : part))
    .reverse()
    .join('/');
}

/** Below the deepest folder of the path that still exists. For a link, any file of that name near the output counts. */
function movedTo({ kind, path }: Mention, base: string, tree: ProjectTree): string | undefined {
  const name = posix.basename(path);
  if (COMMON_NAME.test(name)) return undefined;
  let folder = posix.dirname(tree.follow(base, path) ?? posix.join(base, name));
  while (!tree.has(folder)) folder = posix.dirname(folder);
  if (kind === 'code' && folder === base) return undefined;
  return tree.onlyFileNamed(name, folder) ?? (kind === 'code' ? undefined : tree.onlyFileNamed(name, base));
}

/** Whether a path that is nowhere to be found was still meant as a file of this project. */
function isMeantAsFile(
  { kind, path, isListed, isRunAsImport }: Mention,
  bases: readonly string[],
  tree: ProjectTree,
): boolean {
  // `[text](url)` only shows the form of a link.
  if (kind === 'link') return /[./A-Z]/.test(path) && path !== 'URL';
  if (kind === 'cursorLink') return /[./]/.test(path) && !/^\w+\.(?:com|org|dev|io)\b/.test(path);
  if (kind === 'code') return isListed === true;
  // `@scope/name.md` can be a package.
  const [first = '', second] = path.split('/');
  return isRunAsImport === true || second === undefined || leadsSomewhere(first, bases, tree);
}

/** What is wrong with a path that leads nowhere. A path in code is often only an example, so it needs more evidence. */
export function faultOf(mention: Mention, bases: readonly string[], tree: ProjectTree): LinkFault | undefined {
  const { kind, path } = mention;
  for (const base of bases) {
    const target = tree.follow(base, path);
    const actual = target && tree.spellingOf(target);
    if (actual) return { cause: 'case', meant: respelt(path, actual) };
  }
  for (const base of kind === 'code' ? bases : bases.slice(0, 1)) {
    const moved = movedTo(mention, base, tree);
    // A path in code may count from a package's folder, as `api/models.py` does.
    if (kind === 'code' && moved?.endsWith(`/${path}`)) return undefined;
    if (moved) return { cause: 'moved', meant: pathFrom(base, moved, path) };
  }
  return isMeantAsFile(mention, bases, tree) ? { cause: 'missing' } : undefined;
}
