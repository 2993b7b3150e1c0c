// A mirror makes each file that it matches an agent, whose source stays where it is.
import { posix, resolve } from 'node:path';
import { ignoreProblems, type Problem, type Report } from '../../../base/diagnostic.js';
import type { Files } from '../../../base/files/file-system.js';
import { relativePath } from '../../../base/files/paths.js';
import type { Located } from '../../../base/source-file.js';
import { type CompileQuery, type CompileRun, IS_FORMER_OUTPUT, trackedFiles } from '../../1-parse/inputs.js';
import { plainEntry } from '../../1-parse/manifest/read-agent.js';
import { asMirrored, WRITTEN_MANIFEST } from '../../1-parse/parse-files.js';
import type { SourceRef } from '../../model/fragment.js';
import type { AgentSpec, FilePlace, Manifest, Mirror, TargetUse } from '../../model/manifest.js';
import type { TargetTraits } from '../../model/target-traits.js';
import { OwnFiles, Patterns } from './own-files.js';

/** Where a target puts its copy, from `root`. In a `path`, `*` is the source's name, and a first `**` its project's folder. */
export function copyPathsOf(
  { home, name }: FilePlace,
  { options }: TargetUse,
  target: TargetTraits,
): Located<string>[] {
  const given = options.itemsOf('path').map(({ path }) => path);
  return (given.length ? given : [{ value: `**/${target.defaultPath('*')}`, at: options.keyAt }]).map(
    ({ value, at }) => ({
      value: posix.normalize(value.replace(/^\*\*\/|(?:\*\*\/)?\*/g, (wildcard) => (wildcard === '**/' ? home : name))),
      at,
    }),
  );
}

const PATTERNS: CompileQuery<Mirror, Patterns> = { compute: ({ from }, _run, report) => new Patterns(from, report) };

function copiesIn(
  { agent }: Mirror,
  place: FilePlace,
  manifest: Manifest,
  test = (_target: TargetTraits): unknown => true,
): string[] {
  return agent.targets.flatMap((use) => {
    const target = manifest.targets.get(use.name);
    return target && test(target) ? copyPathsOf(place, use, target).map(({ value }) => value) : [];
  });
}

/** Where the mirrors would copy a file, or a folder of a skill, whether or not it exists. Both are from the manifest's folder. */
export function copiesOf(path: string, manifest: Manifest, run: CompileRun): string[] {
  const { runtimes, files } = run.context;
  const root = resolve(files.host.folder, manifest.root?.value ?? '.');
  const name = relativePath(root, resolve(files.host.folder, path));
  const steps = name.split('/');
  const copies = manifest.mirrors.flatMap((mirror) => {
    const patterns = run.ask(PATTERNS, mirror);
    if (patterns.matches(name)) return copiesIn(mirror, runtimes.placeOf(name), manifest);
    return (patterns.leavesOut(name) ? [] : steps).flatMap((_step, index) => {
      const main = posix.join(...steps.slice(0, index + 1), runtimes.folderFile);
      const mains = patterns.matches(main)
        ? copiesIn(mirror, runtimes.placeOf(main), manifest, (target) => target.sideFiles)
        : [];
      return mains.map((copy) => posix.join(posix.dirname(copy), ...steps.slice(index + 1)));
    });
  });
  return copies.map((copy) => relativePath(files.host.folder, resolve(root, copy)));
}

interface Match extends Located<SourceRef> {
  readonly sideFiles: readonly SourceRef[];
}

function reportNoMatch({ from, agent }: Mirror, report: Report): void {
  report({
    code: 'mirror-empty',
    at: from[0]?.at ?? agent.at,
    message: 'this mirror matches no file',
    help: 'correct `from`, which counts from `root`; a glob passes over what git ignores',
  });
}

/** Otherwise a listed source that is renamed would lose its copies unnoticed. */
function reportGone({ value, at }: Located<string>, report: Report): void {
  const help = 'if it was renamed, give its new path; otherwise remove this item';
  report({ code: 'mirror-empty', at, message: `there is no ${value} to mirror`, help });
}

/** A file with a block is still the user's own, though a lock lists a block with no name as it does a whole file. */
function blockTest({ agents, targets, root }: Manifest, files: Files): (realPath: string) => boolean {
  const paths = agents.flatMap((agent) =>
    agent.targets.flatMap(({ name, options }) => {
      const target = targets.get(name);
      if (target?.managed?.(options, '')?.name !== true) return [];
      const given = options.itemsOf('path').map(({ path }) => path);
      return given.length ? given : { value: target.defaultPath(agent.name), at: options.keyAt };
    }),
  );
  const patterns = new Patterns(paths, ignoreProblems);
  const top = files.writablePath(root?.value ?? '.') ?? files.host.folder;
  return (realPath) => patterns.matches(relativePath(top, realPath));
}

/** It is a query of its own so that the agents stay the same while no file comes or goes. */
const MATCHES: CompileQuery<Mirror, readonly Match[]> = {
  compute(mirror, run, report) {
    const manifest = run.ask(WRITTEN_MANIFEST, '');
    if (!manifest) return [];
    const { runtimes } = run.context;
    const files = trackedFiles(run);
    const holdsBlock = blockTest(manifest, files);
    const ownFiles = new OwnFiles(manifest, files, (path) => run.ask(IS_FORMER_OUTPUT, path) && !holdsBlock(path));
    const patterns = run.ask(PATTERNS, mirror, report);
    const problems: Problem[] = [];
    const found = ownFiles.find(patterns, (problem) => problems.push(problem));
    problems.forEach(report);
    if (!found.length && !problems.length) reportNoMatch(mirror, report);
    else for (const path of ownFiles.missing(patterns)) reportGone(path, report);
    // A wide glob may match the mirror's own copies too.
    const copies = new Set(
      found.flatMap(({ value: { name } }) =>
        copiesIn(mirror, runtimes.placeOf(name), manifest).filter((copy) => copy !== name),
      ),
    );
    const sideFilesOf = ({ name }: SourceRef): SourceRef[] => {
      const { dir, base } = posix.parse(name);
      const all = base === runtimes.folderFile ? ownFiles.filesIn(dir) : [];
      return all.filter((ref) => ref.name !== base && !patterns.leavesOut(posix.join(dir, ref.name)));
    };
    return found
      .filter(({ value }) => !copies.has(value.name))
      .map((match) => ({ ...match, sideFiles: sideFilesOf(match.value) }));
  },
  isSame: (old, now) => old.length === now.length && old.every((match, index) => keyOf(match) === keyOf(now[index])),
};

function keyOf(match: Match | undefined): string {
  return JSON.stringify([match?.value, match?.at.start, match?.sideFiles]);
}

function freeName({ home, name, target }: FilePlace, taken: Set<string>): string {
  const own = `${home}${name}`.replace(/[^\w.-]+/g, '-').replace(/^[._-]+/, '') || 'mirror';
  const wanted = taken.has(own) && target ? `${own}-${target}` : own;
  let free = wanted;
  for (let number = 2; taken.has(free); number++) free = `${wanted}-${number}`;
  taken.add(free);
  return free;
}

/** The manifest, with an agent for each file that a mirror matches. */
export const MANIFEST: CompileQuery<'', Manifest | undefined> = {
  compute(_key, run, report) {
    const manifest = run.ask(WRITTEN_MANIFEST, '', report);
    if (!manifest?.mirrors.length) return manifest;
    const names = new Set(manifest.agents.map(({ name }) => name));
    const mirrored = manifest.mirrors.flatMap((mirror) =>
      run.ask(MATCHES, mirror, report).flatMap(({ value: ref, at, sideFiles }): AgentSpec | [] => {
        if (/\.(?:toml|ya?ml|json)$/i.test(ref.name)) {
          const help = 'mirror from the Markdown file of another runtime, or convert this one with `promptc import`';
          report({
            code: 'manifest-invalid',
            at,
            message: `${ref.path} is not Markdown, so it cannot be mirrored`,
            help,
          });
          return [];
        }
        const place = run.context.runtimes.placeOf(ref.name);
        const path = { value: ref.name, at };
        return {
          ...mirror.agent,
          name: freeName(place, names),
          at,
          mirror: { ...place, ref, sideFiles, called: posix.basename(place.name) },
          source: { path, literal: [] },
          entries: [{ ...plainEntry(path, false), ref: { ...ref, key: asMirrored(ref) } }],
        };
      }),
    );
    return { ...manifest, agents: [...manifest.agents, ...mirrored] };
  },
};
