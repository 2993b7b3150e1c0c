import { basename } from 'node:path';
import { Refusal } from '../../base/diagnostic.js';
import { MAX_SOURCE_FILES } from '../../base/limits.js';
import { formatNumber } from '../../base/wording.js';
import { RUNTIME_FOLDERS } from '../../targets/detect.js';
import type { Reader } from '../read/reader.js';
import { type Visitor, walk } from './walk.js';

function isHidden(path: string): boolean {
  return basename(path).startsWith('.') && !RUNTIME_FOLDERS.includes(basename(path));
}

/** The files that `isWanted` picks, apart from skills' side files. `closed` holds real paths of folders. */
export function filesUnder(
  top: string,
  isWanted: (file: string) => boolean,
  closed: ReadonlySet<string>,
  reader: Reader,
): string[] {
  const found: string[] = [];
  const met = new Set(closed);
  const visitor: Visitor = {
    enters(folder, skill) {
      if (skill || isHidden(folder) || met.has(reader.realPath(folder))) return false;
      met.add(reader.realPath(folder));
      return true;
    },
    onFile(file, skill) {
      if (!skill && !isHidden(file) && isWanted(file)) found.push(file);
      if (found.length <= MAX_SOURCE_FILES) return;
      const message = `${reader.pathOf(top)} holds over ${formatNumber(MAX_SOURCE_FILES)} files`;
      throw new Refusal({ code: 'limit-exceeded', message, help: 'name the folders that hold the prompts' });
    },
  };
  walk(top, visitor, reader);
  return found;
}
