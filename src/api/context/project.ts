import { join } from 'node:path';
import { FileSystem } from '../../base/files/file-system.js';
import { foldersAbove } from '../../base/files/paths.js';
import { clearAbandonedFiles } from '../../io/abandoned.js';
import { QueryCache } from '../../io/cache.js';
import { diskHost } from '../../io/disk-host.js';
import { type DiskObservations, observeDisk } from '../../io/disk-observations.js';
import { findManifest, type ManifestPlace } from '../../io/manifest/find.js';
import { lockNameOf, stemOf } from '../../io/manifest/names.js';
import { StateFolder } from '../../io/state-folder.js';
import type { Options } from './options.js';

export interface ProjectOptions extends Options {
  readonly onProgress?: ((activity: string) => void) | undefined;
}

/** Where a project is, and one view of its files. A run with no change needs no more, so this loads no compiler. */
export interface OpenedProject {
  readonly options: ProjectOptions;
  readonly place: ManifestPlace;
  readonly lockName: string;
  readonly state: StateFolder;
  readonly cache: QueryCache;
  readonly files: FileSystem;
  /** All that has been read through this view. Each file is read once. */
  readonly observations: DiskObservations;
}

/** Manifests in one folder share `.promptc/`. */
export function stateName(place: ManifestPlace, kind: 'cache' | 'result' | 'written.json' | 'outputs'): string {
  return `${stemOf(place.name)}.${kind}`;
}

/** Finds the manifest, and reads nothing yet. With an `earlier` view, it takes a fresh look and keeps what was computed. */
export function openProject(options: ProjectOptions, earlier?: OpenedProject): OpenedProject {
  const place = earlier?.place ?? findManifest(options.config);
  const host = earlier?.files.host ?? diskHost(place.folder, () => options.onProgress?.('reading sources'));
  const state = new StateFolder(place.folder);
  const cache = earlier?.cache ?? new QueryCache(state, stateName(place, 'cache'), options.cache !== false);
  const observations = observeDisk(host, state);
  const files = new FileSystem(host, observations);
  cache.dropUnused();
  return { options, place, lockName: lockNameOf(place.name), state, cache, files, observations };
}

export function lockPathOf({ place, lockName }: OpenedProject): string {
  return join(place.folder, lockName);
}

/** A file that a build may have written, by its path from the manifest's folder. */
export function readWritten({ files, observations }: OpenedProject, path: string): Buffer | undefined {
  const realPath = files.writablePath(path);
  const content = realPath === undefined ? undefined : observations.ask('own', realPath);
  return content === 'folder' ? undefined : content;
}

/** A command that was killed leaves its temporary files beside an output or a source, or in a folder above one. */
export function clearTemporaryFiles({ state, files, observations }: OpenedProject): void {
  const paths = [join(state.path, 'backups', 'any'), ...observations.pathsOf('own'), ...files.inputs];
  clearAbandonedFiles(foldersAbove(paths, files.host.root));
}
