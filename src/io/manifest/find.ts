import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refusal, usageError } from '../../base/diagnostic.js';
import { unlessAbsent } from '../disk-host.js';
import { adviceWithoutManifest } from './advice.js';
import { hasAgents, lockNameOf, MANIFEST_NAMES, stemOf } from './names.js';

export interface ManifestPlace {
  /** A real path. */
  readonly folder: string;
  readonly name: string;
}

function kindOf(path: string): 'file' | 'folder' | undefined {
  const stats = unlessAbsent(path, process.cwd(), () => statSync(path, { throwIfNoEntry: false }));
  return stats && (stats.isDirectory() ? 'folder' : 'file');
}

export function manifestIn(folder: string): ManifestPlace | undefined {
  const name = MANIFEST_NAMES.find((candidate) => kindOf(join(folder, candidate)) === 'file');
  return name && { folder: realpathSync.native(folder), name };
}

export function manifestAbove(folder: string): ManifestPlace | undefined {
  return manifestIn(folder) ?? (dirname(folder) === folder ? undefined : manifestAbove(dirname(folder)));
}

/**
 * Two manifests with one lock would remove each other's outputs. `x.config.yaml` owns `x.lock.json`, and next in line
 * is `x.config.yml`. No other name comes first, so `x.yaml` and `x.yml` are both refused if both are manifests.
 */
export function refuseSharedLock({ folder, name }: ManifestPlace): void {
  const isSelf = (other: string): boolean => other.toLowerCase() === name.toLowerCase();
  const namesEndingIn = (...endings: string[]): string[] => endings.map((ending) => stemOf(name) + ending);
  const other =
    namesEndingIn('.config.yaml', '.config.yml').find(
      (each) => isSelf(each) || kindOf(join(folder, each)) === 'file',
    ) ?? namesEndingIn('.yaml', '.yml').find((each) => !isSelf(each) && hasAgents(folder, each));
  if (!other || isSelf(other)) return;
  const message = `${name} and ${other} would share ${lockNameOf(name)}`;
  throw usageError(message, 'rename one of them');
}

/** `config` is the manifest or its folder. Without it, the search goes upward from the working folder. */
export function findManifest(config: string | undefined): ManifestPlace {
  const path = resolve(config ?? '.');
  if (kindOf(path) === 'file') {
    const named = { folder: realpathSync.native(dirname(path)), name: basename(path) };
    refuseSharedLock(named);
    return named;
  }
  const place = config === undefined ? manifestAbove(path) : manifestIn(path);
  if (place) return place;
  throw new Refusal({
    code: 'manifest-missing',
    message:
      config === undefined
        ? `there is no ${MANIFEST_NAMES[0]} in this folder or above it`
        : `there is no manifest at ${config}`,
    help: adviceWithoutManifest(kindOf(path) ? path : dirname(path)),
  });
}
