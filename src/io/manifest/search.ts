import { readdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { unlessSystemError } from '../io-errors.js';
import { hasAgents, lockNameOf, MANIFEST_NAMES } from './names.js';

/** Keeps the search quick in a huge repository. */
const MOST_FOLDERS = 5000;

export function entriesOf(folder: string): { readonly files: Set<string>; readonly folders: string[] } {
  const found = { files: new Set<string>(), folders: [] as string[] };
  for (const entry of unlessSystemError(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    if (!entry.isDirectory()) found.files.add(entry.name);
    else if (entry.name !== 'node_modules' && !entry.name.startsWith('.')) found.folders.push(entry.name);
  }
  return found;
}

/** A manifest with a name of its own, as `--config` takes, is known by the lock beside it. */
function manifestsAmong(folder: string, files: ReadonlySet<string>): string[] {
  const usual = MANIFEST_NAMES.find((name) => files.has(name));
  const isOther = (name: string): boolean =>
    /\.ya?ml$/.test(name) &&
    lockNameOf(name) !== lockNameOf(MANIFEST_NAMES[0]) &&
    files.has(lockNameOf(name)) &&
    hasAgents(folder, name);
  return [...(usual ? [usual] : []), ...[...files].filter(isOther)].map((name) => join(folder, name));
}

/** The nearest come first. */
export function manifestsBelow(top: string): string[] {
  const folders = [top];
  const manifests: string[] = [];
  for (const folder of folders) {
    const entries = entriesOf(folder);
    manifests.push(...manifestsAmong(folder, entries.files));
    for (const name of entries.folders) if (folders.length < MOST_FOLDERS) folders.push(join(folder, name));
  }
  return manifests;
}

/** Those of the nearest folder that has any, from this one upward. */
export function manifestsAbove(folder: string): string[] {
  const here = manifestsAmong(folder, entriesOf(folder).files);
  return here.length || dirname(folder) === folder ? here : manifestsAbove(dirname(folder));
}
