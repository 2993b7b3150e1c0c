// The lock lists no mirror's copies, so the record and git tell which sources are gone.
import { resolve } from 'node:path';
import { isGlob } from '../../base/files/glob.js';
import { relativePath } from '../../base/files/paths.js';
import type { Commits } from '../../history/commits.js';
import { type Deletion, deletionsIn } from '../../io/git/history.js';
import type { OwnedFile, WriteRecord } from '../../snapshot/lock/write-record.js';
import { type OpenedProject, readWritten } from '../context/project.js';
import type { Compiled } from './compile.js';

/** How far back a source's deletion is looked for. */
const MOST_COMMITS = 200;

/** A file that stands where a mirror would copy a source that is gone. */
export interface Suspect {
  readonly path: string;
  readonly realPath: string;
  readonly recorded: OwnedFile | undefined;
  readonly deletion: Deletion | undefined;
}

export function findSuspects(
  { project: compiled, outputPaths }: Compiled,
  record: WriteRecord,
  project: OpenedProject,
): Suspect[] {
  if (!compiled?.manifest.mirrors.length) return [];
  const { manifest, copiesOf, exists } = compiled;
  const { folder, root } = project.files.host;
  const folders = manifest.mirrors.flatMap(({ from }) =>
    from
      .filter(({ value }) => !value.startsWith('!'))
      .map(({ value }) => {
        const steps = value.split('/').slice(0, -1);
        const fixed = steps.slice(0, steps.some(isGlob) ? steps.findIndex(isGlob) : undefined);
        return project.files.writablePath(resolve(folder, manifest.root?.value ?? '.', ...fixed)) ?? root;
      }),
  );
  const deletions = deletionsIn(root, [...new Set(folders)], MOST_COMMITS);
  const deletionOf = new Map(deletions.toReversed().map((each) => [relativePath(folder, each.realPath), each]));
  const sources = new Set([...deletionOf.keys(), ...record.files.flatMap(({ from }) => from ?? [])]);
  const current = new Set([...project.files.inputs].map((path) => relativePath(folder, path)));
  return [...sources]
    .filter((source) => !current.has(source))
    .flatMap((source) =>
      copiesOf(source).flatMap((path) => {
        const realPath = project.files.writablePath(path);
        if (!realPath || outputPaths.has(realPath) || !readWritten(project, path) || exists(source)) return [];
        const recorded = record.files.find((file) => file.path === path && file.from === source);
        return { path, realPath, recorded, deletion: deletionOf.get(source) };
      }),
    );
}

/** Those that a mirror did write. One that was deleted with its source and is there again is someone's own. */
export function orphansAmong(suspects: readonly Suspect[], commits: Commits): OwnedFile[] {
  return suspects.flatMap(({ path, realPath, recorded, deletion }) => {
    const wasLeft = deletion && (!deletion.commit || commits.fileAt(deletion.commit, realPath));
    const agent = recorded?.agent ?? (wasLeft && commits.outputAt(deletion.before, realPath)?.built.name);
    return agent ? { path, hash: '', agent } : [];
  });
}
