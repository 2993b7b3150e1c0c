// Decides whether an ejected agent's source is only the copy that `adopt` made, which nothing needs any more.
import { join, posix, resolve } from 'node:path';
import { normalizeLineEnds } from '../../base/decode.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import type { Compilation } from '../../compiler/index.js';
import type { BuiltAgent, SourceRef } from '../../compiler/model.js';
import { PREFIXES } from '../../import/place/fragments.js';
import { ownRealPath } from '../../io/edit-sources.js';
import { ignoredByGit } from '../../io/git/git.js';
import { trackedLinks } from '../../io/git/listings.js';
import { manifestsBelow } from '../../io/manifest/search.js';
import { type OpenedProject, openProject, readWritten } from '../context/project.js';
import { compileFiles } from '../steps/compile.js';

/** The real paths of a compilation's fragments and side files. */
export function sourcesOf({ files, agents }: Compilation): string[] {
  const sideFiles = agents.flatMap(({ outputs }) => outputs.flatMap(({ copy }) => copy?.from ?? []));
  return [...files.map(({ ref }) => ref), ...sideFiles].map(({ realPath }) => realPath);
}

/** By real path, what else in the repository needs a file: another manifest, or a symbolic link that git tracks. */
export function otherUsers({ files, place }: OpenedProject): Map<string, string> {
  const { root, folder } = files.host;
  const users = new Map(trackedLinks(root).map((link) => [files.realPath(link) ?? link, relativePath(folder, link)]));
  const others = new Set([...manifestsBelow(folder), ...manifestsBelow(root)]);
  others.delete(join(folder, place.name));
  for (const manifest of others) {
    const other = openProject({ config: manifest, cache: false });
    for (const source of sourcesOf(compileFiles(other, other.files))) users.set(source, relativePath(folder, manifest));
  }
  return users;
}

/** `adopt` puts a plain file into a folder that is named after the target, in a layer under the manifest's folder. */
function isAsAdoptLeftIt(
  { name, path, realPath, layer }: SourceRef,
  { agent }: BuiltAgent,
  { files }: OpenedProject,
): boolean {
  const { folder } = files.host;
  const isPlain = realPath.normalize('NFC') === resolve(folder, path).normalize('NFC');
  const isOwn = !layer.packageName && isInside(folder, realPath) && ownRealPath(path, files) !== undefined;
  const isInPlace = PREFIXES.some((prefix) =>
    agent.targets.some((target) => posix.dirname(name) === prefix + target.name),
  );
  return isPlain && isOwn && isInPlace;
}

/** Why the source has to stay, if it does. `users` is what `otherUsers` gives. */
export function reasonToKeep(
  source: SourceRef,
  built: BuiltAgent,
  users: ReadonlyMap<string, string>,
  project: OpenedProject,
): string | undefined {
  const textAt = (path: string): string | undefined => {
    const bytes = readWritten(project, path);
    return bytes && normalizeLineEnds(bytes.toString());
  };
  if (!isAsAdoptLeftIt(source, built, project)) return 'it is not a copy that `adopt` made';
  const user = users.get(source.realPath);
  if (user) return `${user} uses it`;
  const twins = built.outputs.filter(({ path }) => textAt(path) === textAt(source.path));
  if (!twins.length) return "it differs from the agent's file";
  const ignored = ignoredByGit(twins.map(({ realPath }) => realPath));
  return twins.every(({ realPath }) => ignored.has(realPath)) ? "git ignores the agent's file" : undefined;
}
