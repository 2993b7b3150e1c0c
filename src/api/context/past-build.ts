import { resolve } from 'node:path';
import { FileSystem } from '../../base/files/file-system.js';
import type { BuiltAgent, Compilation } from '../../compiler/index.js';
import { type GitHost, gitHost, type Revision } from '../../io/git-host.js';
import { readLock } from '../../snapshot/lock/read-lock.js';
import type { Workspace } from './workspace.js';

export interface PastBuild {
  readonly host: GitHost;
  readonly compilation: Compilation;
}

/** Compiles the sources at a git ref, without touching the work tree. It gives nothing if there is no manifest there. */
export function compileAt(
  revision: Revision,
  workspace: Workspace,
  files: FileSystem,
  today: Compilation,
): PastBuild | undefined {
  const { folder, name } = workspace.place;
  const layerPaths = (today.project?.layers ?? []).flatMap(({ path, realPath }) => [resolve(folder, path), realPath]);
  const host = gitHost(workspace.host, revision, files.inputs, layerPaths);
  const otherSpelling = name.endsWith('.yml') ? name.replace(/yml$/, 'yaml') : name.replace(/yaml$/, 'yml');
  const manifestName = [name, otherSpelling].find((candidate) => host.committed.list(folder)?.has(candidate));
  if (!manifestName) return undefined;
  const noHistory = { stored: readLock(undefined), record: { files: [], texts: [] } };
  return { host, compilation: workspace.compile(new FileSystem(host), noHistory, manifestName) };
}

/** Whether the agent has text that the commit does not hold. A file that such a layer has lost since leaves only an error. */
export function usesFilesFromDisk({ compilation, host }: PastBuild, built: BuiltAgent): boolean {
  if (!host.readToday.size) return false;
  if (compilation.problems.diagnostics([built.name]).some(({ code }) => code === 'fragment-missing')) return true;
  return compilation.files.some(({ ref, fragment }) => built.texts.has(fragment) && host.isFromDisk(ref.realPath));
}
