import { groupBy } from '../../base/collections.js';
import { hasErrors } from '../../base/diagnostic.js';
import type { FileSystem } from '../../base/files/file-system.js';
import { HASH, type Query } from '../../base/memo.js';
import { BUILT_IN } from '../../built-in.js';
import { type Compilation, compileProject, type Earlier } from '../../compiler/index.js';
import type { BuiltAgent } from '../../compiler/model.js';
import { trackedFiles } from '../../io/git/listings.js';
import { loadTokenizer } from '../../io/tokenizers.js';
import { contentHash, lockAgent, type Snapshot } from '../../snapshot/lock/lock.js';
import { wholeFileEntry, wholeFilesInLock } from '../../snapshot/plan/ownership.js';
import type { AgentReport } from '../../snapshot/result.js';
import { type OpenedProject, readWritten } from '../context/project.js';
import { applyOptions } from '../context/results.js';
import { type SavedBuild, unchangedAgentsOf } from '../context/saved-result.js';
import { storedLockOf, writeRecordOf } from './stored.js';

/** A compilation, as far as it concerns the agents that were asked for. */
export interface Compiled extends Compilation {
  /** Empty for the whole project. */
  readonly askedFor: readonly string[];
  /** Of the agents that were asked for and compiled. */
  readonly snapshots: readonly Snapshot[];
  /** Those that were not compiled, since nothing of theirs has changed. */
  readonly unchanged: readonly AgentReport[];
  /** Whether every agent has a snapshot. If not, the others' outputs and entries are left as they are. */
  readonly isWholeProject: boolean;
  readonly hasErrors: boolean;
  /** The real paths of every agent's outputs. */
  readonly outputPaths: ReadonlySet<string>;
}

const SNAPSHOT: Query<BuiltAgent, Snapshot> = {
  compute: (built, { ask }) => ({
    built,
    locked: lockAgent(built, (text) => contentHash(text, (lf) => ask(HASH, lf))),
  }),
};

export function snapshotsOf(agents: readonly BuiltAgent[], { cache }: OpenedProject): Snapshot[] {
  const { ask } = cache.memo.start(undefined);
  return agents.map((built) => ask(SNAPSHOT, built));
}

/**
 * Globs pass over every path that the lock lists. A file that only the record lists is passed over while a build would
 * remove it: it is unedited, and git does not track it, as it would after a teammate's `eject`.
 */
function formerOutputsOf(project: OpenedProject): Pick<ReadonlySet<string>, 'has'> {
  const { files } = project;
  const stored = storedLockOf(project);
  const locked = new Set(wholeFilesInLock(stored).map(({ path }) => files.writablePath(path)));
  const recorded = groupBy(
    writeRecordOf(project).files.filter(({ from }) => !from),
    ({ path }) => files.writablePath(path),
  );
  let tracked: ReadonlySet<string> | undefined;
  const isLeftOver = (realPath: string): boolean => {
    const file = recorded.has(realPath) && readWritten(project, realPath);
    if (!file || !wholeFileEntry(file, recorded.get(realPath) ?? [])) return false;
    tracked ??= trackedFiles(files.host.root);
    return stored.state !== 'valid' || !tracked.has(realPath);
  };
  return { has: (realPath) => locked.has(realPath) || isLeftOver(realPath) };
}

interface CompileSettings {
  readonly manifest?: string;
  readonly formerOutputs?: Pick<ReadonlySet<string>, 'has'>;
  readonly earlier?: Earlier | undefined;
}

/** Compiles the project from other files than those on disk, such as unsaved text or a commit. */
export function compileFiles(
  project: OpenedProject,
  files: FileSystem,
  { manifest = project.place.name, formerOutputs = formerOutputsOf(project), earlier }: CompileSettings = {},
): Compilation {
  const { memo } = project.cache;
  const { onProgress } = project.options;
  return compileProject({
    ...BUILT_IN,
    files,
    manifest,
    memo,
    tokenizer: loadTokenizer,
    formerOutputs,
    earlier,
    onProgress,
  });
}

export function askedAgentsOf({ agents }: Compilation, askedFor: readonly string[]): BuiltAgent[] {
  return agents.filter(({ name }) => !askedFor.length || askedFor.includes(name));
}

/** With `saved`, it compiles only the agents that a change has reached. */
export async function compile(project: OpenedProject, saved?: SavedBuild): Promise<Compiled> {
  const compilation = compileFiles(project, project.files, { earlier: saved && unchangedAgentsOf(saved, project) });
  const reused = new Set(compilation.reused);
  await applyOptions(compilation, project.options);
  const askedFor = project.options.agents ?? [];
  let snapshots: Snapshot[] | undefined;
  return {
    ...compilation,
    askedFor,
    unchanged: saved?.result.agents.filter(({ name }) => reused.has(name)) ?? [],
    isWholeProject: !askedFor.length && !reused.size,
    hasErrors: hasErrors(compilation.problems.diagnostics(askedFor)),
    outputPaths: compilation.project?.outputPaths ?? new Set(),
    get snapshots(): Snapshot[] {
      snapshots ??= snapshotsOf(askedAgentsOf(compilation, askedFor), project);
      return snapshots;
    },
  };
}
