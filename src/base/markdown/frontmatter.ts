import type { Range } from '../source-file.js';

/** Where a block between two `---` lines stands, whatever it holds. */
export interface MarkedBlock {
  readonly opener: Range;
  /** The text between the markers, or all the rest if the block is never closed. */
  readonly yaml: Range;
  /** The offset after the closing line, if there is one. */
  readonly end: number | undefined;
}

/** The block that opens a text, after any blank lines. The text has only LF. */
export function findMarkedBlock(text: string): MarkedBlock | undefined {
  const opening = /^([ \t\n]*\n)?---[ \t]*\n/.exec(text);
  if (!opening) return undefined;
  const start = opening[1]?.length ?? 0;
  const closer = /\n---[ \t]*(?:\n|$)/g;
  closer.lastIndex = opening[0].length - 1;
  const closing = closer.exec(text);
  return {
    opener: { start, end: start + 3 },
    yaml: { start: opening[0].length, end: closing ? closing.index + 1 : text.length },
    end: closing ? closer.lastIndex : undefined,
  };
}

/** Frontmatter as a runtime finds it: a closed block on the first line. */
export function leadingBlock(text: string): { readonly yaml: Range; readonly end: number } | undefined {
  const block = findMarkedBlock(text);
  return block?.opener.start === 0 && block.end !== undefined ? { yaml: block.yaml, end: block.end } : undefined;
}
