import type { Host } from '../../base/files/host.js';
import { diskHost } from '../../io/disk-host.js';
import { type DiskObservations, observeDisk } from '../../io/disk-observations.js';
import { findManifest, type ManifestPlace } from '../../io/manifest/find.js';
import { stemOf } from '../../io/manifest/names.js';
import { type Mutex, withMutex } from '../../io/mutex.js';
import { StateFolder } from '../../io/state-folder.js';
import type { Options } from './options.js';

export interface WorkspaceOptions extends Options {
  readonly onProgress?: ((activity: string) => void) | undefined;
}

/** Where a project is, and its local state. It does not import the compiler, which a run with no change never loads. */
export class ProjectFolder {
  readonly place: ManifestPlace;
  readonly host: Host;
  readonly state: StateFolder;
  readonly options: WorkspaceOptions;
  /** Of the run under way. */
  observations: DiskObservations;

  constructor(options: WorkspaceOptions, place: ManifestPlace = findManifest(options.config)) {
    this.options = options;
    this.place = place;
    this.host = diskHost(place.folder, () => options.onProgress?.('reading sources'));
    this.state = new StateFolder(place.folder);
    this.observations = observeDisk(this.host, this.state);
  }

  /** Manifests in one folder share `.promptc/`. */
  stateName(kind: 'cache' | 'result' | 'written.json' | 'outputs'): string {
    return `${stemOf(this.place.name)}.${kind}`;
  }

  /** Holds the mutex from reading to writing. */
  exclusively<Value>(work: (mutex: Mutex) => Promise<Value>): Promise<Value> {
    return withMutex(this.state, () => this.options.onProgress?.('waiting for another build'), work);
  }
}
