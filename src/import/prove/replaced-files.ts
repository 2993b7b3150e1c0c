import { basename, dirname, join } from 'node:path';
import { decode } from '../../base/decode.js';
import type { BuiltAgent } from '../../compiler/model.js';
import { contentHash, type LockedFile } from '../../snapshot/lock/lock.js';
import { runtimeByFileName } from '../../targets/detect.js';
import type { Original } from '../read/original.js';
import type { Reader } from '../read/reader.js';

/** As a build hashes it: with its byte order mark. */
function hashOfFile(file: string, reader: Reader): string | undefined {
  const bytes = reader.bytes(file);
  return bytes && contentHash(Buffer.from(bytes).toString());
}

interface ReplacedFile extends LockedFile {
  /** It holds the very text that a build would write, unless a fragment is edited first. */
  readonly isCurrent: boolean;
}

/** The originals, or copies of them, that the first build may replace. Any other file in its way is reported. */
export function replacedFiles(
  agents: readonly BuiltAgent[],
  originals: readonly Original[],
  formerOutputs: readonly LockedFile[],
  reader: Reader,
): ReplacedFile[] {
  const files = originals.flatMap(({ file, definition }) => (definition ? [file, definition.promptFile] : file));
  const originalHashes = new Set(files.map((file) => hashOfFile(file, reader)));
  return agents
    .flatMap(({ outputs }) => outputs)
    .flatMap(({ path, realPath, content }) => {
      const hash = hashOfFile(realPath, reader);
      if (hash === undefined && !reader.isFolder(realPath)) return [];
      const isCurrent = hash === contentHash(content);
      if (hash !== undefined && (isCurrent || originalHashes.has(hash))) return [{ path, hash, isCurrent }];
      if (!formerOutputs.some((former) => former.path === path && former.hash === hash)) {
        const message = `an imported agent would be built to ${path}, which holds something else`;
        reader.report({ code: 'output-conflict', at: path, message, help: 'import it too, or move it' });
      }
      return [];
    });
}

/** A built definition has its vars filled in, which changes any agent left behind that builds on its files. */
export function checkDependents(replaced: readonly LockedFile[], originals: readonly Original[], reader: Reader): void {
  const imported = new Set(originals.map(({ file }) => file));
  const replacedPaths = new Set(replaced.map(({ path }) => path));
  for (const { file, definition } of originals) {
    const names = (definition ? [file, definition.promptFile] : [])
      .filter((own) => replacedPaths.has(reader.pathOf(own)))
      .map((own) => basename(own));
    for (const name of names.length ? reader.namesIn(dirname(file)) : []) {
      const neighbour = join(dirname(file), name);
      const format = imported.has(neighbour) ? undefined : runtimeByFileName(name)?.format;
      const paths = format?.dependenciesIn(decode(reader.bytes(neighbour))) ?? [];
      const named = paths.map((path) => basename(path));
      const shared = names.find((own) => named.includes(own));
      if (!shared) continue;
      const at = reader.pathOf(neighbour);
      const message = `${at} builds on ${shared}, which the next build replaces`;
      reader.report({ code: 'import-incomplete', at, message, help: 'import it too, before you build' });
    }
  }
}
