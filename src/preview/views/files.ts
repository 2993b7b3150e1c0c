import { type Output, TARGET } from '../../compiler/model.js';
import { readOwnFile } from '../../io/disk-host.js';
import { findBlock } from '../../snapshot/managed-block.js';
import type { Api } from '../api.js';
import type { Builds } from '../builds.js';
import { runsOf } from '../runs.js';
import { agentNamedIn, switchedIn } from '../variant.js';

/** The disk is asked, since a failed build or a hand edit can make it differ. */
function isOnDisk({ realPath, content, managed }: Output, folder: string): boolean {
  const file = readOwnFile(realPath, folder);
  if (!file || file === 'folder') return false;
  const text = file.toString().replaceAll('\r\n', '\n');
  if (!managed) return text === content;
  const block = findBlock(text, managed.name);
  return (
    block !== undefined && 'inner' in block && text.slice(block.inner.start, block.inner.end).trim() === content.trim()
  );
}

/** A target's files, with the frontmatter and escaping that its runtime needs. No switch bears on them. */
export function files({ shown, folder }: Builds, query: URLSearchParams): Api['files'] {
  const built = agentNamedIn(shown, query);
  if (!built) return null;
  const target = switchedIn(built, query).get(TARGET) ?? built.space.defaults.get(TARGET);
  const placed = built.layout.targets.find(({ name }) => name === target);
  const own = placed ? [...placed.fileSets.flat(), ...placed.copies] : [built.layout.prompt];
  // Cases go with the first choice, which is system_prompt.md if there is one.
  const hasCases = target === built.space.defaults.get(TARGET);
  const outputs = built.outputs.filter(({ path, caseName }) =>
    caseName ? hasCases : own.some((file) => file?.path === path),
  );
  return outputs.map((output) => ({
    path: output.path,
    runs: runsOf(output.segments),
    isManaged: output.managed !== undefined,
    isOnDisk: isOnDisk(output, folder),
  }));
}
