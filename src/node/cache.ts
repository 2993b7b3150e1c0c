import { Memo } from '../compiler/memo.js';
import { hashOf } from '../source/hash.js';
import type { StateFolder } from './state-folder.js';

/** A hash of promptc's own source, set by the package's build. */
declare const PROMPTC_BUILD_ID: string;

/** The first line vouches for the rest, so a damaged file or another version's is simply not used. */
function sealOf(json: string): string {
  return hashOf(PROMPTC_BUILD_ID + json);
}

export function loadMemo(state: StateFolder, name: string): Memo {
  const content = state.read(name) ?? '';
  const json = content.slice(content.indexOf('\n') + 1);
  return new Memo(content.startsWith(`${sealOf(json)}\n`) ? JSON.parse(json) : {});
}

export function saveMemo(state: StateFolder, name: string, memo: Memo): void {
  const news = memo.takeNews();
  const json = news && JSON.stringify(news);
  if (json) state.tryWrite(name, `${sealOf(json)}\n${json}`);
}
