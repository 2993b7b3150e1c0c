import { resolve } from 'node:path';
import { FileSystem } from '../../base/files/file-system.js';
import type { Compilation } from '../../compiler/index.js';
import type { BuiltAgent } from '../../compiler/model.js';
import { type GitHost, gitHosts } from '../../io/git/host.js';
import type { OpenedProject } from '../context/project.js';
import { type Compiled, compileFiles } from './compile.js';

/** Gives the project's files as they were at any commit. Today's sources and outputs are fetched in one go. */
export function hostsAtCommits({ files, place }: OpenedProject, today: Compiled): (commit: string) => GitHost {
  const layers = today.project?.layers ?? [];
  const layerPaths = layers.flatMap(({ path, realPath }) => [resolve(place.folder, path), realPath]);
  return gitHosts(files.host, new Set([...files.inputs, ...today.outputPaths]), layerPaths);
}

/** Compiles a commit's sources, without touching the work tree. It gives nothing if there is no manifest there. */
export function compileCommit(project: OpenedProject, host: GitHost): Compilation | undefined {
  const { folder, name } = project.place;
  const otherSpelling = name.endsWith('.yml') ? name.replace(/yml$/, 'yaml') : name.replace(/yaml$/, 'yml');
  const manifest = [name, otherSpelling].find((candidate) => host.committed.list(folder)?.has(candidate));
  return manifest === undefined
    ? undefined
    : compileFiles(project, new FileSystem(host), { manifest, formerOutputs: new Set() });
}

/** Whether the agent has text that the commit does not hold. A file that such a layer has lost since leaves only an error. */
export function usesFilesFromDisk(compilation: Compilation, host: GitHost, built: BuiltAgent): boolean {
  if (!host.readToday.size) return false;
  if (compilation.problems.diagnostics([built.name]).some(({ code }) => code === 'fragment-missing')) return true;
  return compilation.files.some(({ ref, fragment }) => built.texts.has(fragment) && host.isFromDisk(ref.realPath));
}
