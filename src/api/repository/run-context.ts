import { realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { hasErrors, usageError } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import { ProblemList } from '../../base/problem-list.js';
import { suggest } from '../../base/suggest.js';
import { listOf } from '../../base/wording.js';
import { RUNTIME_NAMES } from '../../compiler/model.js';
import { diskHost, isFolder } from '../../io/disk-host.js';
import { loadTokenizer } from '../../io/tokenizers.js';
import { workTreeOf } from '../../io/work-tree.js';
import { RUNTIMES, runtimesSeenIn, sessionOf } from '../../loading/index.js';
import { chainTo, isUnder } from '../../loading/paths.js';
import { Repository } from '../../loading/repository.js';
import type { Runtime } from '../../loading/runtime.js';
import { agentFoldersIn, countingOnce, surveyOf, totalOf } from '../../loading/survey.js';
import { whyOf } from '../../loading/why.js';
import { changesBetween } from '../../report/context/changes.js';
import { describeSession, textOfSession } from '../../report/context/describe.js';
import { resultOf } from '../../snapshot/result.js';
import type { ContextOptions, ContextResult } from './context-options.js';
import { baseOf, manifestFor } from './open.js';

function runtimeNamed(name: string): Runtime {
  const runtime = RUNTIMES.find((each) => each.name === name);
  if (runtime) return runtime;
  const help = suggest(name, RUNTIME_NAMES, `the runtimes are ${listOf(RUNTIME_NAMES)}`);
  throw usageError(`there is no runtime \`${name}\``, help);
}

function realFolder(path: string): string {
  if (isFolder(path)) return realpathSync.native(path);
  throw usageError(`there is no folder at ${path}`, 'correct `cwd`');
}

/** From the top. A path may come through a link to the repository, as those in macOS's /tmp do. */
function pathInRepository(given: string, cwd: string, files: FileSystem): string {
  const { root } = files.host;
  const typed = resolve(cwd, given);
  const path = isInside(root, typed) ? typed : join(files.realPath(dirname(typed)) ?? '', basename(typed));
  if (!isInside(root, path)) throw usageError(`${given} is outside the repository`, `give a path under ${root}`);
  return relativePath(root, path).normalize('NFC');
}

export function runContext(options: ContextOptions): ContextResult {
  const cwd = realFolder(resolve(options.cwd ?? '.'));
  const folder = workTreeOf(cwd) ?? cwd;
  const files = new FileSystem(diskHost(folder));
  const repository = new Repository(files);
  const problems = new ProblemList();
  const manifest = manifestFor(files, cwd, options.config, problems.report);
  const count = countingOnce(loadTokenizer(manifest?.tokenizer ?? 'o200k_base'));

  const start = pathInRepository('.', cwd, files);
  const paths = (options.files ?? []).map((path) => pathInRepository(path, cwd, files));
  const touches = paths.map((path) => ({ path, isFolder: repository.find(path) === 'folder' }));
  const why = options.why === undefined ? undefined : pathInRepository(options.why, cwd, files);
  if (why !== undefined && (repository.find(why) ?? 'folder') === 'folder')
    throw usageError(`there is no file at ${options.why}`, 'give `--why` the path of a file, in its exact case');

  const named = (options.runtimes?.length ? options.runtimes : manifest?.runtimes)?.map(runtimeNamed);
  const base = options.base === undefined ? undefined : compareWith(options.base, repository, files);
  const nearby = [start, ...paths, why ?? ''].flatMap(chainTo);
  const runtimes = new Set(named ?? base?.seen ?? runtimesSeenIn(repository, nearby));
  const described = [...runtimes].map((runtime) => {
    const session = sessionOf(runtime, repository, start, touches);
    return {
      ...describeSession(runtime, session, count),
      ...(why !== undefined && { why: { path: why, ...whyOf(why, runtime, session) } }),
      ...(options.print && { text: textOfSession(session) }),
      ...(base && {
        previousTokens: totalOf(sessionOf(runtime, base.repository, start, touches).loaded, count),
        ...changesBetween(
          surveyOf(runtime, base.repository, base.folders),
          surveyOf(runtime, repository, base.folders),
          count,
        ),
      }),
    };
  });
  const notes = paths.flatMap((path) => {
    if (!isUnder(start, path)) return `${path} is outside the working folder, so it was left out.`;
    return repository.find(path) ? [] : `There is no ${path}, so it was taken for a new file.`;
  });
  const diagnostics = problems.diagnostics();
  return { ...resultOf(diagnostics, !hasErrors(diagnostics)), folder, runtimes: described, notes };
}

interface Base {
  readonly repository: Repository;
  /** Those with agent files then or now, and the runtimes that they show signs of. */
  readonly folders: readonly string[];
  readonly seen: readonly Runtime[];
}

function compareWith(ref: string, today: Repository, files: FileSystem): Base {
  const foldersToday = agentFoldersIn(today);
  const seenToday = runtimesSeenIn(today, foldersToday);
  // This reads today's files, so that git can be asked for all their earlier texts at once.
  for (const runtime of seenToday) surveyOf(runtime, today, foldersToday);
  const repository = new Repository(new FileSystem(baseOf(files, ref).host));
  const folders = [...new Set([...foldersToday, ...agentFoldersIn(repository)])].sort();
  const seen = [...seenToday, ...runtimesSeenIn(repository, folders)];
  return { repository, folders, seen: RUNTIMES.filter((runtime) => seen.includes(runtime)) };
}
