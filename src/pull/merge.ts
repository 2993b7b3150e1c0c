import { diff3Merge } from 'node-diff3';
import { linesOf, withEdits } from '../base/source-file.js';
import type { Change } from '../base/text-edit.js';
import { wordChangesByLines } from './changes.js';

type Merged =
  | { readonly text: string }
  /** The first lines that both sides changed, as each has them. */
  | { readonly conflict: { readonly edited: string; readonly current: string } };

function addsWholeLines({ start, end, text }: Change, base: string): boolean {
  return start === end && text.endsWith('\n') && (start === 0 || base[start - 1] === '\n');
}

/** Changes that touch may be meant together. Only new lines are apart from a change that they stand beside. */
function clash(first: Change, second: Change, base: string): boolean {
  if (first.end !== second.start) return first.end > second.start;
  if (first.start === second.end) return true;
  return !addsWholeLines(first, base) && !addsWholeLines(second, base);
}

/** Each side is compared by line first. By word alone, a new line could take a change that was made to a line like it. */
function mergeWords(edited: string, base: string, current: string): string | undefined {
  const keyOf = ({ start, end, text }: Change): string => `${start} ${end} ${text}`;
  const ofBoth = [edited, current].flatMap((side) => wordChangesByLines(base, side).flat());
  const changes = [...new Map(ofBoth.map((change) => [keyOf(change), change])).values()];
  changes.sort((a, b) => a.start - b.start || a.end - b.end);
  const hasClash = changes.some((change, index) => index > 0 && clash(changes[index - 1] as Change, change, base));
  return hasClash ? undefined : withEdits(base, changes);
}

/** Joins the changes that two texts made to `base`. A prompt's lines are long, so lines that clash are tried by word. */
export function merge(edited: string, base: string, current: string): Merged {
  if (base === current || edited === current) return { text: edited };
  let text = '';
  for (const { ok, conflict } of diff3Merge(linesOf(edited), linesOf(base), linesOf(current))) {
    const [ours = '', old = '', theirs = ''] = [conflict?.a, conflict?.o, conflict?.b].map((lines) => lines?.join(''));
    const merged = ok ? ok.join('') : mergeWords(ours, old, theirs);
    if (merged === undefined) return { conflict: { edited: ours, current: theirs } };
    text += merged;
  }
  return { text };
}
