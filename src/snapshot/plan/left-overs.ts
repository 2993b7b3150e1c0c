import type { OwnedFile } from '../lock/write-record.js';
import { findBlock, ownText, withoutBlock } from '../managed-block.js';
import { entryFor, type KnownHashes, Ownership, type OwnershipInput } from './ownership.js';
import type { Rewrite } from './plan-file.js';

/** The names that promptc gives its files in `<outDir>/<agent>/`. Any other output may once have been a user's file. */
const BUILD_PRODUCT = /(?:^|\/)([^/]+)\/(?:system_prompt\.md|prompt\.(?:js|json|d\.ts|py))$/;

function isBuildProduct({ path, agent }: OwnedFile): boolean {
  return BUILD_PRODUCT.exec(path)?.[1] === agent;
}

/** How to remove a left-over: a file that an earlier build wrote and no agent asks for now. Undefined if it is to stay. */
export function planLeftOver(file: Buffer, realPath: string, ownership: Ownership): Rewrite | undefined {
  if (ownership.isReleased(realPath)) return undefined;
  return ownership.decide(realPath, (known) => removalOf(file, known), Boolean);
}

function removalOf(file: Buffer, { locked, recorded }: KnownHashes): Rewrite | undefined {
  const raw = file.toString('latin1');
  const found = findBlock(raw);
  const block = found && 'inner' in found ? found : undefined;
  const whole = entryFor(file.toString(), 'file', recorded, locked);
  const entryForBlock = (text: string): OwnedFile | undefined => entryFor(text, 'block', recorded, locked);
  const replaces = whole ?? (block && entryForBlock(ownText(file, block, entryForBlock).text));
  if (!replaces) return undefined;
  const rest = block && !whole ? withoutBlock(raw, block) : '';
  const bytes = rest ? Buffer.from(rest, 'latin1') : undefined;
  // Anyone can put a hash in the lock, so only the local record or the sources in git show that promptc wrote the file.
  if (!recorded.includes(replaces)) return { state: 'left-over', bytes, backup: file };
  return { state: 'left-over', bytes, replaces, backup: isBuildProduct(replaces) ? undefined : file };
}

/** The real paths of former outputs that a build does not delete, because they hold other text now. */
export function keptFormerOutputs(input: OwnershipInput): string[] {
  const ownership = new Ownership(input);
  return ownership.realPaths.filter((realPath) => {
    const file = input.outputPaths.has(realPath) ? undefined : input.read(realPath);
    if (!file) return false;
    const removal = file === 'folder' ? undefined : planLeftOver(file, realPath, ownership);
    return !removal || removal.bytes !== undefined;
  });
}
