import { resolve } from 'node:path';
import { isFatal } from '../../base/codes.js';
import { type Diagnostic, errorsIn, type Problem, Refusal } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import { relativePath } from '../../base/files/paths.js';
import { listOf, plural } from '../../base/wording.js';
import type { Compilation } from '../../compiler/index.js';

import { resolveCommit } from '../../io/git/history.js';
import type { GitHost } from '../../io/git/host.js';
import { type Baseline, compiledBaseline, joinBaselines, lockBaseline } from '../../snapshot/compare/baseline.js';

import { textBaseline } from '../../snapshot/compare/text-baseline.js';
import type { Snapshot } from '../../snapshot/lock/lock.js';
import { contentHash, isSameAgent, itemsOf, type LockedAgent, type LockedFile } from '../../snapshot/lock/lock.js';
import { readLock } from '../../snapshot/lock/read-lock.js';
import { builtPartOf } from '../../snapshot/managed-block.js';
import type { OpenedProject } from '../context/project.js';
import { askedAgentsOf, type Compiled, snapshotsOf } from './compile.js';
import { compileCommit, hostsAtCommits, usesFilesFromDisk } from './compile-at.js';

/** The findings say why the baseline may be incomplete. */
interface FoundBaseline {
  readonly baseline: Baseline;
  readonly findings: readonly Problem[];
}

function errorsAt(ref: string, past: Compilation, agents: readonly string[]): Problem[] {
  const errors = errorsIn(past.problems.diagnostics(agents));
  const fatal = errors.find(({ code }) => isFatal(code));
  if (fatal) throw new Refusal({ code: fatal.code, message: fatal.message, help: fatal.help });
  if (!errors[0]) return [];
  const message = `the sources at ${ref} have ${plural(errors.length, 'error')}, so the comparison may be incomplete`;
  return [{ code: 'base-incomplete', message, help: `the first is in ${errors[0].file}: ${errors[0].message}` }];
}

/** Reads the files that were committed at the ref, by their paths from the manifest's folder. */
function committedFiles({ committed }: GitHost): (file: Pick<LockedFile, 'path' | 'managed'>) => string | undefined {
  const files = new FileSystem(committed);
  return (file) => {
    const realPath = files.writablePath(file.path);
    const bytes = realPath === undefined ? undefined : files.read(realPath);
    return bytes && builtPartOf(Buffer.from(bytes), file);
  };
}

/**
 * A layer that is not in git was compiled as it is today, which would hide an upgrade. The committed lock, or under
 * `lock: paths` the committed outputs, tell what it held. An agent whose text from there differs is compared with them.
 */
function withCommittedBuild(
  ref: string,
  past: Compilation,
  host: GitHost,
  snapshots: readonly Snapshot[],
  { lockName, files }: OpenedProject,
): FoundBaseline {
  const read = committedFiles(host);
  const { lock } = readLock(read({ path: lockName }));
  const [compiled, committed] = [compiledBaseline(snapshots), lockBaseline(lock, read, { texts: [] })];
  const fromLock = {
    ...committed,
    textOf: (agent: string, hash: string) => compiled.textOf(agent, hash) ?? committed.textOf(agent, hash),
  };
  const layers = past.project?.layers ?? [];
  const isFromDisk = (file: string): boolean =>
    layers.some(({ packagePath }) => packagePath && file.startsWith(`${packagePath}/`)) ||
    host.isFromDisk(files.realPath(resolve(host.folder, file)) ?? host.folder);
  const itemsFromDisk = (agent: LockedAgent): string =>
    itemsOf(agent)
      .filter(({ file }) => isFromDisk(file))
      .map(({ file, hash, schemaHash }) => `${file} ${hash} ${schemaHash}`)
      .join('\n');
  const byLock = ({ built, locked }: Snapshot): Baseline | undefined => {
    const stored = committed.agents.get(built.name);
    if (isSameAgent(locked, stored)) return compiled;
    return stored && itemsFromDisk(stored) !== itemsFromDisk(locked) ? fromLock : undefined;
  };
  const byOutputs = (snapshot: Snapshot): Baseline | undefined => {
    const texts = new Map(snapshot.locked.outputs.map((file) => [file.path, read(file)]));
    if (snapshot.locked.outputs.every(({ path, hash }) => contentHash(texts.get(path) ?? '') === hash)) return compiled;
    if (!usesFilesFromDisk(past, host, snapshot.built)) return compiled;
    const count = past.project?.count;
    if (!count || [...texts.values()].includes(undefined)) return undefined;
    return textBaseline(snapshot, { paths: [...texts.keys()], read: (path) => texts.get(path) }, count);
  };
  const found = snapshots.map(
    (each) => [each.built.name, lock.paths || each.built.agent.mirror ? byOutputs(each) : byLock(each)] as const,
  );
  const baseline = joinBaselines(found.map(([name, own]) => [name, own ?? compiled]));
  if (found.every(([, own]) => own)) return { baseline, findings: [] };
  const paths = [...host.readToday].map((path) => relativePath(host.folder, path));
  const message = `files that are not in this repository are taken as they are today, not as at ${ref}: ${listOf(paths, 3)}`;
  const help = lock.paths
    ? 'commit the outputs, which record them'
    : `commit an up-to-date ${lockName}, which records them`;
  return { baseline, findings: [{ code: 'base-incomplete', message, help }] };
}

/** The build at a git ref. With no manifest there, every agent is new. */
export function baselineAt(
  ref: string,
  today: Compiled,
  project: OpenedProject,
): FoundBaseline & { readonly oldDiagnostics: readonly Diagnostic[] } {
  const host = hostsAtCommits(project, today)(resolveCommit(project.files.host.root, ref));
  const past = compileCommit(project, host);
  if (!past) return { baseline: compiledBaseline([]), findings: [], oldDiagnostics: [] };
  const oldDiagnostics = past.problems.diagnostics(today.askedFor);
  const errors = errorsAt(ref, past, today.askedFor);
  const snapshots = snapshotsOf(askedAgentsOf(past, today.askedFor), project);
  if (!host.readToday.size) return { baseline: compiledBaseline(snapshots), findings: errors, oldDiagnostics };
  const { baseline, findings } = withCommittedBuild(ref, past, host, snapshots, project);
  return { baseline, findings: [...errors, ...findings], oldDiagnostics };
}
