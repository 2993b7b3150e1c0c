import { realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { Refusal } from '../base/diagnostic.js';
import { unlessAbsent } from './disk-host.js';

export const MANIFEST_NAMES = ['prompts.config.yaml', 'prompts.config.yml'] as const;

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

function manifestAbove(folder: string): ManifestPlace | undefined {
  return manifestIn(folder) ?? (dirname(folder) === folder ? undefined : manifestAbove(dirname(folder)));
}

/** Two manifests with one lock would remove each other's outputs as left-overs. */
function refuseNamesake({ folder, name }: ManifestPlace): void {
  const names = ['config.yaml', 'config.yml'].map((ending) => `${stemOf(name)}.${ending}`);
  const first = names.find((other) => other === name || kindOf(join(folder, other)) === 'file');
  if (!first || first.toLowerCase() === name.toLowerCase()) return;
  const message = `${name} and ${first} would share ${lockNameOf(name)}`;
  throw new Refusal({ code: 'usage-invalid', message, help: 'rename one of them' });
}

/** `config` is the manifest or its folder. Without it, the search goes upward from the working folder. */
export function findManifest(config: string | undefined): ManifestPlace {
  const path = resolve(config ?? '.');
  if (kindOf(path) === 'file') {
    const named = { folder: realpathSync.native(dirname(path)), name: basename(path) };
    refuseNamesake(named);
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
    help: 'start a project with `promptc init`, or name the manifest with `--config`',
  });
}

/** `x.config.yaml` gives `x`, which names its lock and its local state. */
export function stemOf(manifestName: string): string {
  return manifestName.replace(/(?:\.config)?\.[^.]*$/, '');
}

export function lockNameOf(manifestName: string): string {
  return `${stemOf(manifestName)}.lock.json`;
}
