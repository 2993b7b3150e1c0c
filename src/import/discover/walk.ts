import { join } from 'node:path';
import { Refusal } from '../../base/diagnostic.js';
import { MAX_SOURCE_FILES } from '../../base/limits.js';
import { compareNaturally } from '../../base/order.js';
import { formatNumber } from '../../base/wording.js';
import { isSkippedByRuntime, RUNTIME_FOLDERS, runtimeByFileName } from '../read/detect.js';
import type { Reader } from '../read/reader.js';

function isSkipped(name: string): boolean {
  return name === 'node_modules' || (name.startsWith('.') && !RUNTIME_FOLDERS.includes(name));
}

/** The files under a folder that `isWanted` picks, in natural order. `ignored` holds real paths of folders. */
export function filesUnder(
  top: string,
  isWanted: (file: string) => boolean,
  ignored: ReadonlySet<string>,
  reader: Reader,
): string[] {
  const found: string[] = [];
  const visited = new Set<string>();
  const walk = (folder: string): void => {
    const real = reader.realPath(folder);
    if (visited.has(real) || (folder !== top && (ignored.has(real) || isSkippedByRuntime(folder)))) return;
    visited.add(real);
    const listing = reader.files.list(real);
    const all = [...(listing?.keys() ?? [])];
    // In a folder that is one agent, as a skill is, the other files are its scripts and references.
    const main = all.find((name) => runtimeByFileName(name)?.kind === 'folder');
    const names = main ? [main] : all;
    for (const name of names.filter((other) => !isSkipped(other)).sort(compareNaturally)) {
      const entry = listing?.get(name);
      const path = join(folder, entry?.path.slice(real.length) ?? name);
      if (entry?.kind !== 'file' && reader.isFolder(path)) walk(path);
      else if (isWanted(path) && found.push(path) > MAX_SOURCE_FILES) {
        const message = `${reader.pathOf(top)} holds over ${formatNumber(MAX_SOURCE_FILES)} files`;
        throw new Refusal({ code: 'limit-exceeded', message, help: 'name the folders that hold the prompts' });
      }
    }
  };
  walk(top);
  return found;
}
