import type { BuiltAgent } from '../compiler/compile-agent.js';
import { contentHash, type LockedFile } from '../snapshot/lock.js';
import type { Original } from './original.js';
import type { Reader } from './reader.js';

/** As a build hashes it: with its byte order mark. */
function hashOfFile(file: string, reader: Reader): string | undefined {
  const bytes = reader.bytes(file);
  return bytes && contentHash(Buffer.from(bytes).toString());
}

/** The originals, or copies of them, that the first build will replace. Any other file in its way is reported. */
export function replacedFiles(
  agents: readonly BuiltAgent[],
  originals: readonly Original[],
  formerOutputs: readonly LockedFile[],
  reader: Reader,
): LockedFile[] {
  const files = originals.flatMap(({ file, kimi }) => (kimi ? [file, kimi.promptFile] : file));
  const originalHashes = new Set(files.map((file) => hashOfFile(file, reader)));
  return agents
    .flatMap(({ outputs }) => outputs)
    .flatMap(({ path, realPath, content }) => {
      const hash = hashOfFile(realPath, reader);
      if (hash === contentHash(content) || (hash === undefined && !reader.isFolder(realPath))) return [];
      if (hash !== undefined && originalHashes.has(hash)) return [{ path, hash }];
      if (!formerOutputs.some((former) => former.path === path && former.hash === hash)) {
        const message = `an imported agent would be built to ${path}, which holds something else`;
        reader.report({ code: 'output-conflict', at: path, message, help: 'import it too, or move it' });
      }
      return [];
    });
}
