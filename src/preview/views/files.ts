import type { Output } from '../../compiler/index.js';
import { readOwnFile } from '../../io/disk-host.js';
import { findBlock } from '../../snapshot/managed-block.js';
import type { Api } from '../api.js';
import type { Builds } from '../builds.js';
import { runsOf } from '../runs.js';
import { variantOf } from '../variant.js';

/** The disk is asked, since switches, a failed build and a hand edit can each make it differ. */
function isOnDisk({ realPath, content, managed }: Output, folder: string): boolean {
  const file = readOwnFile(realPath, folder);
  if (!file || file === 'folder') return false;
  const text = file.toString().replaceAll('\r\n', '\n');
  if (!managed) return text === content;
  const block = findBlock(text);
  return (
    block !== undefined && 'inner' in block && text.slice(block.inner.start, block.inner.end).trim() === content.trim()
  );
}

/** A target's files, with the frontmatter and escaping that its runtime needs. */
export function files({ shown, folder }: Builds, query: URLSearchParams): Api['files'] {
  const outputs = variantOf(shown, query)?.chosen.outputs;
  return (
    outputs?.map((output) => ({
      path: output.path,
      runs: runsOf(output.segments),
      isManaged: output.managed !== undefined,
      isOnDisk: isOnDisk(output, folder),
    })) ?? null
  );
}
