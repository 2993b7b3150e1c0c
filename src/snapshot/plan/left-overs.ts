import type { OwnedFile } from '../lock/write-record.js';
import { findBlock, ownText, withoutBlock } from '../managed-block.js';
import { textOfFile } from '../output-text.js';
import type { Base } from './base.js';
import { entryFor, type KnownHashes, wholeFileEntry } from './ownership.js';
import type { Rewrite } from './plan-file.js';

/** The names that promptc gives its files in `<outDir>/<agent>/`. Any other output may once have been a user's file. */
const BUILD_PRODUCT = /(?:^|\/)([^/]+)\/(?:system_prompt\.md|prompt\.(?:js|json|d\.ts|py))$/;

function isBuildProduct({ path, agent }: OwnedFile): boolean {
  return BUILD_PRODUCT.exec(path)?.[1] === agent;
}

/** How to remove a left-over: a file that an earlier build wrote and no agent asks for now. Undefined if it is to stay. */
export function planLeftOver(
  file: Buffer,
  { locked, recorded }: KnownHashes,
  name: string | true,
): Rewrite | undefined {
  const raw = file.toString('latin1');
  const found = findBlock(raw, name);
  const block = found && 'inner' in found ? found : undefined;
  const whole = wholeFileEntry(file, recorded) ?? wholeFileEntry(file, locked);
  const entryForBlock = (text: string): OwnedFile | undefined => entryFor(text, 'block', recorded, locked);
  const replaces = whole ?? (block && entryForBlock(ownText(file, block, entryForBlock).text));
  if (!replaces) return undefined;
  const rest = block && !whole ? withoutBlock(raw, block) : '';
  const bytes = rest ? Buffer.from(rest, 'latin1') : undefined;
  // Anyone can put a hash in the lock, so only the local record or the sources in git show that promptc wrote the file.
  if (!recorded.includes(replaces)) return { state: 'left-over', bytes, backup: file };
  return { state: 'left-over', bytes, replaces, backup: isBuildProduct(replaces) ? undefined : file };
}

/** No hash shows that a mirror's copy is unedited if its settings are typed in another way. */
export function planRetypedCopy(file: Buffer, base: Base): Rewrite | undefined {
  const isAsBuilt = 'text' in base && base.output.mirrors && textOfFile(file, base.output) === base.text;
  return isAsBuilt ? { state: 'left-over', bytes: undefined, backup: file } : undefined;
}
