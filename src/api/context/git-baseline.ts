import { resolve } from 'node:path';
import { isFatal } from '../../base/codes.js';
import { Refusal } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import { relativePath } from '../../base/files/paths.js';
import { listOf, plural } from '../../base/wording.js';
import type { Compilation } from '../../compiler/index.js';
import { type GitHost, gitHost } from '../../io/git-host.js';
import { type Baseline, compiledBaseline, itemsOf, lockBaseline, type Snapshot } from '../../snapshot/baseline.js';
import { isSameAgent, type LockedAgent } from '../../snapshot/lock.js';
import { readLock } from '../../snapshot/read-lock.js';
import type { RunContext } from './run-context.js';

function reportErrorsAt(ref: string, past: Compilation, { workspace, compilation }: RunContext): void {
  const errors = past.problems.diagnostics(workspace.options.agents).filter(({ severity }) => severity === 'error');
  const fatal = errors.find(({ code }) => isFatal(code));
  if (fatal) throw new Refusal({ code: fatal.code, message: fatal.message, help: fatal.help });
  if (errors[0]) {
    const message = `the sources at ${ref} have ${plural(errors.length, 'error')}, so the comparison may be incomplete`;
    compilation.problems.report({
      code: 'base-incomplete',
      message,
      help: `the first is in ${errors[0].file}: ${errors[0].message}`,
    });
  }
}

/** The build that was committed at the ref: its lock, and its outputs if git has them. */
function committedBuild({ committed }: GitHost, lockName: string): Baseline {
  const files = new FileSystem(committed);
  const read = (path: string): string | undefined => {
    const realPath = files.writablePath(path);
    const bytes = realPath === undefined ? undefined : files.read(realPath);
    return bytes && new TextDecoder().decode(bytes);
  };
  return lockBaseline(readLock(read(lockName)).lock, read, []);
}

/**
 * A layer that is not in git was compiled as it is today, which would hide an upgrade. The committed lock tells
 * what it held, so an agent whose files from there differ is compared with the committed build instead.
 */
function withCommittedBuild(
  ref: string,
  host: GitHost,
  snapshots: readonly Snapshot[],
  { workspace, files, compilation }: RunContext,
): Baseline {
  const compiled = compiledBaseline(snapshots);
  const committed = committedBuild(host, workspace.lockName);
  const itemsFromDisk = (agent: LockedAgent): string =>
    itemsOf(agent)
      .filter(({ file }) => host.isFromDisk(files.realPath(resolve(host.folder, file)) ?? host.folder))
      .map(({ file, hash, schemaHash }) => `${file} ${hash} ${schemaHash}`)
      .join('\n');
  const agents = new Map(compiled.agents);
  let isUncertain = false;
  for (const { built, locked } of snapshots) {
    const stored = committed.agents.get(built.name);
    if (isSameAgent(locked, stored)) continue;
    if (stored && itemsFromDisk(stored) !== itemsFromDisk(locked)) agents.set(built.name, stored);
    else isUncertain = true;
  }
  if (isUncertain) {
    const paths = [...host.readToday].map((path) => relativePath(host.folder, path));
    compilation.problems.report({
      code: 'base-incomplete',
      message: `files that are not in this repository are taken as they are today, not as at ${ref}: ${listOf(paths, 3)}`,
      help: `commit an up-to-date ${workspace.lockName}, which records them`,
    });
  }
  const compiledHashes = new Set(
    snapshots.flatMap(({ locked }) => locked.outputs.map(({ path, hash }) => path + hash)),
  );
  return {
    agents,
    outputOf: (file) => (compiledHashes.has(file.path + file.hash) ? compiled : committed).outputOf(file),
    textOf: (agent, hash) => compiled.textOf(agent, hash) ?? committed.textOf(agent, hash),
  };
}

/** Compiles the sources at a git ref, without touching the work tree. With no manifest there, every agent is new. */
export function baselineAt(ref: string, context: RunContext): Baseline {
  const { workspace, files, compilation } = context;
  const { folder, name } = workspace.place;
  const layers = compilation.project?.layers ?? [];
  const layerPaths = layers.flatMap(({ path, realPath }) => [resolve(folder, path), realPath]);
  const host = gitHost(workspace.host, ref, files.inputs, layerPaths);
  const otherSpelling = name.endsWith('.yml') ? name.replace(/yml$/, 'yaml') : name.replace(/yaml$/, 'yml');
  const manifestName = [name, otherSpelling].find((candidate) => host.committed.list(folder)?.has(candidate));
  if (!manifestName) return compiledBaseline([]);

  const noHistory = { stored: readLock(undefined), record: { files: [], texts: [] } };
  const past = workspace.compile(new FileSystem(host), noHistory, manifestName);
  reportErrorsAt(ref, past, context);
  const snapshots = workspace.snapshots(past);
  return host.readToday.size ? withCommittedBuild(ref, host, snapshots, context) : compiledBaseline(snapshots);
}
