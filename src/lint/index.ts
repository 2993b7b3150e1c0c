// `lint` runs the build's checks on each file where it is, and then those that need the whole repository.

import { join } from 'node:path';
import { remembered } from '../base/collections.js';
import type { Problem } from '../base/diagnostic.js';
import type { FileSystem } from '../base/files/file-system.js';
import { isInside } from '../base/files/paths.js';
import { type Allowance, fileOf } from '../base/problem-list.js';
import { allowancesIn } from '../compiler/index.js';
import type { Manifest } from '../compiler/model.js';
import { parseFragment } from '../compiler/syntax.js';
import { Destination } from '../import/destination.js';
import { exclusionTest } from '../import/discover/exclude.js';
import type { ImportInput } from '../import/plan.js';
import type { Skipped } from '../import/read/original.js';
import { RUNTIMES, runtimesSeenIn } from '../loading/index.js';
import { Repository } from '../loading/repository.js';
import { agentFoldersIn, surveyOf } from '../loading/survey.js';
import { filesBroughtIn, skillOf } from './brought-in.js';
import { copies } from './copies.js';
import { ignoredSettings } from './ignored-settings.js';
import { importsBeforeColon, loadingFaults, overBudget } from './loading-faults.js';
import { misplacedFiles } from './misplaced-files.js';
import { missingScripts } from './missing-scripts.js';
import { merged } from './sifting.js';
import { checkFiles, type FileRules } from './single-files.js';
import { stalePaths } from './stale-paths.js';
import type { View } from './view.js';

const CHECKS = [
  loadingFaults,
  misplacedFiles,
  importsBeforeColon,
  ignoredSettings,
  overBudget,
  copies,
  stalePaths,
  missingScripts,
];

export interface LintRules extends FileRules, Pick<View, 'count' | 'history'> {
  readonly manifest: Manifest | undefined;
}

export interface Findings {
  readonly problems: readonly Problem[];
  readonly files: FileSystem;
  readonly checked: readonly string[];
  readonly skipped: readonly Skipped[];
  readonly allowancesIn: (path: string) => readonly Allowance[];
}

function allowancesBy(repository: Repository): Findings['allowancesIn'] {
  const known = new Map<string, readonly Allowance[]>();
  return (path) => {
    const file = repository.file(path);
    if (!file || !/promptc\s*:/i.test(file.text)) return [];
    return remembered(known, path, () => allowancesIn(parseFragment(file.source, undefined, { literalTexts: [] })));
  };
}

/** The host's folder is the repository's top. */
export function lintRepository(input: ImportInput, rules: LintRules): Findings {
  const { manifest, count, history } = rules;
  const destination = new Destination(input);
  const { reader } = destination;
  const { files } = reader;
  destination.reportMissingPaths();
  if (destination.hasFailed)
    return { problems: destination.problems.problems(), files, checked: [], skipped: [], allowancesIn: () => [] };

  const repository = new Repository(files);
  const folders = agentFoldersIn(repository);
  const named = manifest?.runtimes && RUNTIMES.filter(({ name }) => manifest.runtimes?.includes(name));
  const surveys = (named ?? runtimesSeenIn(repository, folders)).map((runtime) =>
    surveyOf(runtime, repository, folders),
  );

  const isExcluded = exclusionTest(input.exclude, reader);
  const asked = input.paths.flatMap((path) => [path, reader.realPath(path)]);
  const isAskedFor = (path: string): boolean => {
    const file = join(repository.top, path);
    return asked.some((each) => isInside(each, file)) && !isExcluded(file);
  };
  const broughtIn = filesBroughtIn(repository, surveys).filter(isAskedFor);
  const single = checkFiles(
    destination,
    broughtIn.flatMap((path) => repository.file(path) ?? []),
    rules,
  );
  const checked = single.read.flatMap(({ source: { path }, target }) => {
    const file = repository.file(path);
    return file ? { file, target, skill: skillOf(file.realPath, repository) } : [];
  });
  const view = { repository, folders, surveys, checked, count, history, budget: manifest?.contextBudget };
  const paths = new Set(single.checked);
  // What git ignores is one person's own, and is checked only if it is named.
  const isWanted = (path: string): boolean =>
    paths.has(path) ||
    (isAskedFor(path) && repository.tree.has(repository.realPathOf(path))) ||
    (repository.tree.has(path) && isAskedFor(path));
  // Of a skill that lacks a name, the runtimes that find it have said whether they mind.
  const listed = new Set(surveys.flatMap(({ loaded }) => loaded.map(({ file }) => file.realPath)));
  const isSettled = (problem: Problem): boolean =>
    problem.message.includes('has no `name`') && listed.has(fileOf(problem));
  const found = CHECKS.flatMap((check) => check(view)).filter((problem) => isWanted(fileOf(problem)));
  return {
    problems: merged(
      single.problems.filter((problem) => !isSettled(problem)),
      found,
    ),
    files,
    checked: single.checked,
    skipped: single.skipped,
    allowancesIn: allowancesBy(repository),
  };
}
