import { basename, dirname, join, posix, resolve } from 'node:path';
import { isInside, relativePath } from '../../base/files/paths.js';
import { textOf } from '../../base/source-file.js';
import type { FragmentFile } from '../../compiler/model.js';
import { sectionKey, sectionOfFile } from '../../compiler/syntax.js';
import { NameIndex } from '../names/name-index.js';
import type { ProjectView } from '../workspace/project-view.js';
import type { Session } from '../workspace/session.js';
import { Change, harmOf } from './change.js';

/** New real paths by old ones, of files or folders. */
export type Moves = ReadonlyMap<string, string>;

function afterMoves(realPath: string, moves: Moves): string {
  const [from, to] = [...moves].find(([old]) => isInside(old, realPath)) ?? [];
  return from && to ? join(to, realPath.slice(from.length)) : realPath;
}

/** The file's own place in its folder. For a symbolic link, that is not its real path. */
export function entryPathOf({ path }: { readonly path: string }, { files }: ProjectView): string {
  const absolute = resolve(files.host.folder, path);
  return join(files.realPath(dirname(absolute)) ?? dirname(absolute), basename(absolute));
}

/** A file's name from `sources` once it has moved. */
function nameAfter({ name, realPath }: { name: string; realPath: string }, moves: Moves, view: ProjectView): string {
  const moved = afterMoves(realPath, moves);
  if (moved === realPath) return name;
  const homeOf = (path: string, folders: readonly string[]): number =>
    folders.findLastIndex((folder) => isInside(folder, path));
  const oldLayers = view.layers.map((layer) => layer.realPath);
  const layers = oldLayers.map((layer) => afterMoves(layer, moves));
  return relativePath(layers[homeOf(moved, layers)] ?? layers.at(homeOf(realPath, oldLayers)) ?? '', moved);
}

/** Where a link is renamed, the file that it leads to stays. */
function movingPartOf(ref: FragmentFile['ref'], moves: Moves, view: ProjectView): FragmentFile['ref'] {
  const realPath = entryPathOf(ref, view);
  return moves.has(realPath) ? { ...ref, realPath } : ref;
}

function mendPaths(change: Change, moves: Moves, view: ProjectView): void {
  const { folder } = view.files.host;
  for (const { value, at } of view.manifest.layers) {
    if (value.startsWith('npm:')) continue;
    const layer = resolve(folder, value);
    const moved = afterMoves(layer, moves);
    if (moved !== layer) change.replace({ at, isPlainYaml: true }, relativePath(folder, moved), view);
  }
  for (const mention of NameIndex.of(view).all) {
    const { file, at } = mention;
    if (!file || file.isByGlob) continue;
    const name = nameAfter(movingPartOf(file.ref, moves, view), moves, view);
    const holder = file.from ? nameAfter({ name: file.from, realPath: view.realPathOf(at.source) }, moves, view) : '';
    if (name === file.ref.name && holder === (file.from ?? '')) continue;
    // Deep enough for names that start with `..`.
    const top = '/_'.repeat(32);
    const path = posix.relative(posix.join(top, posix.dirname(holder)), posix.join(top, name));
    if (path !== posix.normalize(textOf(at))) change.replace(mention, path, view);
  }
}

/** A file with no `section` of its own gives its name to one, which `sections`, `omit` and placements may use. */
function mendSections(change: Change, moves: Moves, view: ProjectView): void {
  const sections = [...view.texts.values()].map(({ ref, fragment }) => ({
    old: sectionKey(fragment.section ?? sectionOfFile(ref.name)),
    now: fragment.section ?? sectionOfFile(nameAfter(movingPartOf(ref, moves, view), moves, view)),
  }));
  const remaining = new Set(sections.map(({ now }) => sectionKey(now)));
  for (const { old, now } of sections.filter((section) => !remaining.has(section.old))) {
    for (const mention of NameIndex.of(view).mentionsOf({ kind: 'section', name: old }))
      change.replace(mention, textOf(mention.at).endsWith('?') ? `${now}?` : now, view);
  }
}

/** The edits that keep every path right, and what the move would break in spite of them. */
export function changeForMoves(moves: Moves, session: Session): { change: Change; harm: string | undefined } {
  // A project that moves as a whole keeps its paths.
  const views = session.projects.flatMap(({ view, isViewCurrent, manifestPath }) =>
    view && isViewCurrent && afterMoves(manifestPath, moves) === manifestPath ? view : [],
  );
  const known = views.flatMap((view) => [
    ...view.texts.keys(),
    ...view.files.inputs,
    ...[...view.texts.values()].map(({ ref }) => entryPathOf(ref, view)),
  ]);
  const files = known.map((path) => [path, afterMoves(path, moves)] as const).filter(([from, to]) => from !== to);
  const attempt = (...steps: (typeof mendPaths)[]): ReturnType<typeof changeForMoves> => {
    const change = new Change(new Map(files));
    for (const view of files.length ? views : []) for (const step of steps) step(change, moves, view);
    return { change, harm: harmOf(change, session) };
  };
  const withSections = attempt(mendPaths, mendSections);
  // Another file's heading may give the section too, and then its name has to stay.
  const pathsOnly = withSections.harm ? attempt(mendPaths) : withSections;
  return pathsOnly.harm ? withSections : pathsOnly;
}
