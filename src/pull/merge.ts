import { diff3Merge } from 'node-diff3';
import { linesOf } from '../base/source-file.js';

type Merged =
  | { readonly text: string }
  /** The first lines that both sides changed, as each has them. */
  | { readonly conflict: { readonly edited: string; readonly current: string } };

function wordsOf(lines: readonly string[]): string[] {
  return lines.join('').match(/\s+|\S+/g) ?? [];
}

/** Joins the changes that two texts made to `base`. A prompt's lines are long, so lines that clash are tried by word. */
export function merge(edited: string, base: string, current: string): Merged {
  if (base === current || edited === current) return { text: edited };
  let text = '';
  for (const { ok, conflict } of diff3Merge(linesOf(edited), linesOf(base), linesOf(current))) {
    const regions = conflict ? diff3Merge(wordsOf(conflict.a), wordsOf(conflict.o), wordsOf(conflict.b)) : [{ ok }];
    if (conflict && regions.some((region) => !region.ok))
      return { conflict: { edited: conflict.a.join(''), current: conflict.b.join('') } };
    text += regions.flatMap((region) => region.ok ?? []).join('');
  }
  return { text };
}
