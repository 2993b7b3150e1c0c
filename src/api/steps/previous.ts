import type { Problem } from '../../base/diagnostic.js';
import { Commits } from '../../history/commits.js';
import { History } from '../../history/history.js';
import { lastWrittenFinder } from '../../history/last-written.js';
import type { StoredLock } from '../../snapshot/lock/read-lock.js';
import type { OwnedFile, WriteRecord } from '../../snapshot/lock/write-record.js';
import { filesInLock } from '../../snapshot/plan/ownership.js';
import { lockPathOf, type OpenedProject, stateName } from '../context/project.js';
import type { Compiled } from './compile.js';
import { compileCommit, hostsAtCommits } from './compile-at.js';
import { findSuspects, orphansAmong } from './orphans.js';
import { storedLockOf, writeRecordOf } from './stored.js';

/** What earlier builds left. */
export interface Previous {
  readonly stored: StoredLock;
  readonly record: WriteRecord;
  /** It runs git only when it is asked about a file. */
  readonly history: History;
  /** The copies that a mirror made of sources that are gone. */
  readonly orphans: readonly OwnedFile[];
  /** Why the lock cannot be relied on. */
  readonly findings: readonly Problem[];
  /** Whether no step can go on with this lock. */
  readonly hasErrors: boolean;
}

function lockProblem({ files, observations, lockName }: OpenedProject, { state }: StoredLock): Problem | undefined {
  const problem = (code: Problem['code'], fault: string, help: string): Problem => ({
    code,
    at: lockName,
    message: `${lockName} ${fault}`,
    help,
  });
  const realPath = files.writablePath(lockName);
  if (!realPath) return problem('path-outside', 'is a link that leads out of the project', 'delete the link');
  if (observations.ask('own', realPath) === 'folder')
    return problem('output-conflict', 'is a folder, so it cannot be the lock', 'move it');
  if (state === 'newer') return problem('lock-unsupported', 'was written by a newer promptc', 'upgrade promptc');
  if (state !== 'damaged') return undefined;
  const help = 'restore it from git, or let `promptc build` write it anew';
  return problem('lock-invalid', 'is damaged, so the last build is unknown', help);
}

function historyOf(
  project: OpenedProject,
  compilation: Compiled,
  stored: StoredLock,
  record: WriteRecord,
): Pick<Previous, 'history' | 'orphans'> {
  const { files, state, place } = project;
  const locked = filesInLock(stored);
  const suspects = findSuspects(compilation, record, project);
  const lockedPaths = [...locked, ...suspects].flatMap(({ path }) => files.writablePath(path) ?? []);
  const hostAt = hostsAtCommits(project, compilation);
  const commits = new Commits({
    root: files.host.root,
    paths: [lockPathOf(project), ...files.inputs, ...compilation.outputPaths, ...lockedPaths],
    hostAt,
    compileAt: (commit) => compileCommit(project, hostAt(commit)),
  });
  const lastWritten = lastWrittenFinder(record, () => state.read(stateName(place, 'outputs')));
  const history = new History({ commits, locked, imported: stored.lock.imported, lastWritten });
  return { history, orphans: orphansAmong(suspects, commits) };
}

export function readPrevious(project: OpenedProject, compilation: Compiled): Previous {
  const stored = storedLockOf(project);
  const record = writeRecordOf(project);
  const problem = lockProblem(project, stored);
  return {
    stored,
    record,
    ...historyOf(project, compilation, stored, record),
    findings: problem ? [problem] : [],
    hasErrors: problem !== undefined && problem.code !== 'lock-invalid',
  };
}
