import { join } from 'node:path';
import { type Diagnostic, type Problem, usageError } from '../../base/diagnostic.js';
import { FileSystem } from '../../base/files/file-system.js';
import type { Host } from '../../base/files/host.js';
import { isInside, relativePath } from '../../base/files/paths.js';
import { ProblemList } from '../../base/problem-list.js';
import { suggest } from '../../base/suggest.js';
import { BUILT_IN } from '../../built-in.js';
import { allowableCodesOf, type Manifest } from '../../compiler/model.js';
import type { ImportInput } from '../../import/plan.js';
import { overlay } from '../../import/prove/overlay.js';
import { diskHost, readOwnFile } from '../../io/disk-host.js';
import { ignoredByGit } from '../../io/git/git.js';
import { headOf } from '../../io/git/history.js';
import { GitPathHistory, renamesSince } from '../../io/git/path-history.js';
import { lockNameOf, MANIFEST_NAMES } from '../../io/manifest/names.js';
import { loadTokenizer } from '../../io/tokenizers.js';
import { type Findings, type LintRules, lintRepository } from '../../lint/index.js';
import { newSince, withRemarksOnce } from '../../lint/sifting.js';
import { countingOnce } from '../../loading/survey.js';
import { readLock } from '../../snapshot/lock/read-lock.js';
import { filesInLock } from '../../snapshot/plan/ownership.js';
import { type LintPlace, placeOfPaths } from './lint-place.js';
import { baseOf, manifestFor } from './open.js';

/** It is never written, and no project's manifest takes its place. */
const MANIFEST_IN_MEMORY = '.promptc-lint.yaml';

interface LintRequest extends LintPlace {
  readonly exclude: readonly string[];
  readonly allow: readonly string[];
  readonly base?: string | undefined;
  readonly config?: string | undefined;
}

interface Linted extends Pick<Findings, 'files' | 'checked' | 'skipped'> {
  readonly problems: ProblemList;
  readonly notes: readonly string[];
}

let lastHistory: { readonly key: string; readonly history: GitPathHistory } | undefined;

/** The rounds of `--fix`, both sides of `--base` and an editor's keystrokes all share one reading. */
function historyOf(root: string): GitPathHistory {
  const key = `${root}\0${headOf(root)}`;
  if (lastHistory?.key !== key) lastHistory = { key, history: new GitPathHistory(root) };
  return lastHistory.history;
}

function outputsIn(host: Host): Set<string | undefined> {
  const lock = readOwnFile(join(host.folder, lockNameOf(MANIFEST_NAMES[0])), host.folder);
  const files = new FileSystem(host);
  return new Set(lock ? filesInLock(readLock(lock.toString())).map(({ path }) => files.writablePath(path)) : []);
}

function inputFor(host: Host, { paths, exclude }: LintRequest): ImportInput {
  return {
    host,
    paths,
    exclude,
    manifestName: MANIFEST_IN_MEMORY,
    projectMarkers: [],
    manifestHead: '',
    lockName: lockNameOf(MANIFEST_IN_MEMORY),
    lock: undefined,
    strict: false,
    ignoredByGit,
    // No check of a single file needs a count of tokens.
    tokenizer: () => () => 0,
    onProgress: () => {},
  };
}

function levelsOf(manifest: Manifest | undefined, allow: readonly string[]): ProblemList['rules'] {
  const codes = allowableCodesOf(BUILT_IN.rules);
  for (const code of allow.filter((each) => !codes.includes(each))) {
    const help = suggest(code, codes, 'name the code of a warning; most errors cannot be allowed');
    throw usageError(`there is no warning \`${code}\` to allow`, help);
  }
  return new Map([...(manifest?.rules ?? []), ...allow.map((code) => [code, 'off'] as const)]);
}

function listOf(
  problems: readonly Problem[],
  settings: Partial<Pick<ProblemList, 'rules' | 'allowancesIn'>> = {},
): ProblemList {
  const list = Object.assign(new ProblemList(), settings);
  problems.forEach(list.report);
  return list;
}

function lintIn(host: Host, request: LintRequest, takesAnyNamed: boolean): Linted {
  const { folder, paths, base } = request;
  const ofManifest: Problem[] = [];
  const manifest = manifestFor(new FileSystem(host), paths[0] ?? folder, request.config, (each) =>
    ofManifest.push(each),
  );
  const levels = levelsOf(manifest, request.allow);
  let outputs: ReturnType<typeof outputsIn> | undefined;
  let history: GitPathHistory | undefined;
  const rules: LintRules = {
    takesAnyNamed,
    manifest,
    count: countingOnce((text) => loadTokenizer(manifest?.tokenizer ?? 'o200k_base')(text)),
    isOutput(realPath) {
      outputs ??= outputsIn(host);
      return outputs.has(realPath);
    },
    history() {
      history ??= historyOf(host.root);
      return history;
    },
  };
  const problemsIn = ({ problems, allowancesIn }: Findings): Problem[] =>
    listOf(problems, { rules: levels, allowancesIn }).problems();

  const today = lintRepository(inputFor(host, request), rules);
  let problems = problemsIn(today);
  if (base !== undefined) {
    const { commit, host: earlier } = baseOf(today.files, base);
    const existed = (path: string): boolean => Boolean(earlier.list(path) ?? earlier.read(path));
    const input = inputFor(earlier, { ...request, paths: paths.filter(existed) });
    if (problems.length)
      problems = newSince(problemsIn(lintRepository(input, rules)), problems, renamesSince(folder, commit));
  }
  const notes = [
    history?.isShallow &&
      'This clone is shallow, so paths that were deleted or renamed earlier are not found. `git fetch --unshallow` gets the rest.',
    manifest?.agents.length && `The sources of ${manifest.source.path} are not linted: \`promptc check\` checks those.`,
  ];
  return {
    ...today,
    problems: listOf([...ofManifest, ...problems]),
    notes: notes.filter((note) => typeof note === 'string'),
  };
}

export function lintPaths(request: LintRequest): Linted {
  return lintIn(diskHost(request.folder), request, true);
}

export { placeOfPaths, withRemarksOnce };

/**
 * For an editor: checks one file as if it held `text`, which need not be saved. It gives nothing if the file is no
 * agent file. The diagnostics' paths are from `folder`, which outside git is `workspace` if that holds the file.
 */
export function lintText(
  file: string,
  text: string,
  workspace?: string,
  hostOver: (disk: Host) => Host = (disk) => disk,
): { readonly folder: string; readonly diagnostics: readonly Diagnostic[] } | undefined {
  const { folder, paths } = placeOfPaths([file], workspace);
  const disk = hostOver(diskHost(folder));
  const realPath = new FileSystem(disk).realPath(paths[0] ?? file) ?? file;
  if (!isInside(folder, realPath) || !/\.(?:mdc?|toml|ya?ml)$|rules$/i.test(file)) return undefined;
  const request = { folder, paths, exclude: [], allow: [] };
  const { checked, problems } = lintIn(overlay(disk, new Map([[realPath, text]])), request, false);
  const diagnostics = problems.diagnostics().filter((each) => each.file === relativePath(folder, realPath));
  return checked.length ? { folder, diagnostics } : undefined;
}
