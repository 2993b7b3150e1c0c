// What `import` and `adopt` share: where the project is, and writing a plan all at once.
import { realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { applyTextEdits } from '../base/apply-edits.js';
import { decodeSource } from '../base/decode.js';
import { ignoreProblems, usageError } from '../base/diagnostic.js';
import { FileSystem } from '../base/files/file-system.js';
import { isInside, relativePath } from '../base/files/paths.js';
import { editsToReach } from '../base/text-edit.js';
import type { ImportInput, Plan } from '../import/plan.js';
import { modeForCopyOf, modeOf } from '../io/atomic-write.js';
import { diskHost, readOwnFile, unlessAbsent } from '../io/disk-host.js';
import { ignoredByGit } from '../io/git/git.js';
import { type ManifestPlace, manifestIn, refuseSharedLock } from '../io/manifest/find.js';
import { lockNameOf, MANIFEST_NAMES } from '../io/manifest/names.js';
import { withMutex } from '../io/mutex.js';
import { StateFolder } from '../io/state-folder.js';
import { type Backup, changeUserFiles } from '../io/user-files.js';
import { workTreeOf } from '../io/work-tree.js';
import { type Result, resultOf } from '../snapshot/result.js';
import { schemaComment } from './init.js';

export interface AddOptions
  extends Pick<ImportInput, 'strict' | 'exclude' | 'trimsBlocks' | 'onProgress' | 'tokenizer'> {
  readonly dryRun: boolean;
}

/** The manifest to add to or create. Unlike other commands, this never looks above the working folder. */
export function importPlace(config: string | undefined): ManifestPlace {
  const path = resolve(config ?? '.');
  const isFile = config !== undefined && /\.ya?ml$/i.test(path);
  const folder = unlessAbsent(path, process.cwd(), () => realpathSync.native(`${isFile ? dirname(path) : path}/`));
  if (!folder) {
    const help = 'give `--config` a folder that exists, or a .yaml file in one';
    throw usageError(`there is no folder for the manifest ${config}`, help);
  }
  const place = isFile ? { folder, name: basename(path) } : (manifestIn(folder) ?? { folder, name: MANIFEST_NAMES[0] });
  refuseSharedLock(place);
  return place;
}

function readBytes(path: string, folder: string): Buffer | undefined {
  const content = readOwnFile(path, folder);
  return content === 'folder' ? undefined : content;
}

/** The manifest is the user's file, so only its changed lines are written. */
function editedManifest(name: string, before: Buffer, text: string): Buffer {
  const source = decodeSource(name, before, ignoreProblems);
  return source ? applyTextEdits(before, editsToReach(source, text)) : Buffer.from(text);
}

/** Carries out the plan for the files at `paths`. With errors, or in a dry run, it writes nothing. */
export async function addToProject<Summary>(
  planFor: (input: ImportInput) => Plan<Summary>,
  paths: readonly string[],
  { folder, name }: ManifestPlace,
  options: AddOptions,
): Promise<Result & Summary> {
  const lockName = lockNameOf(name);
  const host = diskHost(folder);
  const files = new FileSystem(host);
  const [manifestPath = '', lockPath = ''] = [name, lockName].map((file) => files.realPath(resolve(folder, file)));
  const readProject = (): ReadonlyMap<string, Buffer | undefined> =>
    new Map([manifestPath, lockPath].map((path) => [path, readBytes(path, folder)]));
  let project = readProject();
  const makePlan = (): Plan<Summary> =>
    planFor({
      ...options,
      host,
      paths: paths.map((path) => resolve(path)),
      manifestName: name,
      projectMarkers: MANIFEST_NAMES,
      manifestHead: schemaComment(folder),
      lockName,
      lock: project.get(lockPath)?.toString(),
      ignoredByGit,
      modeOf,
    });

  // The mutex lives in .promptc, which a failed import must not create. So it is taken after planning, and the
  // plan is made again if a build or another import changed the project in the meantime.
  let plan = makePlan();
  let backups: Backup[] = [];
  if (plan.writes.size && !options.dryRun) {
    const onWait = (): void => options.onProgress('waiting for a build');
    await withMutex(new StateFolder(folder), onWait, () => {
      const current = readProject();
      if (!isDeepStrictEqual(current, project)) {
        project = current;
        plan = makePlan();
      }
      const changes = [...plan.writes].map(([realPath, text]) => {
        const before = project.get(realPath);
        const after = before && realPath === manifestPath ? editedManifest(name, before, text) : Buffer.from(text);
        const originals = plan.copiedFrom?.get(realPath)?.map((path) => resolve(folder, path)) ?? [];
        const mode = before ? undefined : modeForCopyOf(originals);
        return { realPath, before, after, mode, needsNoCopy: realPath === lockPath };
      });
      backups = changeUserFiles(changes, { folder, root: host.root, onProgress: options.onProgress });
    });
  }
  const { ok, diagnostics, writes, copiedFrom: _copiedFrom, ...summary } = plan;
  return {
    ...resultOf(diagnostics, ok),
    written: [...(options.dryRun ? [] : writes.keys())].map((path) => relativePath(folder, path)),
    backups,
    ...(summary as Summary),
  };
}

/** As `importPlace`, but a project above the working folder is joined, so that no file gets two owners. */
export function adoptPlace(config: string | undefined): ManifestPlace {
  const here = importPlace(config);
  const top = config === undefined ? workTreeOf(here.folder) : undefined;
  for (let folder = here.folder; top && isInside(top, folder); folder = dirname(folder)) {
    const place = manifestIn(folder);
    if (place || folder === top) return place ?? here;
  }
  return here;
}
