import type { Allowance } from '../../base/problem-list.js';
import type { Located, Range } from '../../base/source-file.js';
import type { Fragment } from '../model/fragment.js';
import { nodesOf } from '../model/tree.js';

/** Every code has a hyphen, which tells the list from a reason after it, and from a note that only starts with "allow". */
const ALLOW_NOTE = /(<!--\s*promptc:\s*allow\s+)(\w+(?:-\w+)+(?:(?:\s*,\s*|\s+)\w+(?:-\w+)+)*|\w+(?=\s*-->))/g;

interface WrittenAllowance extends Allowance {
  readonly name: Located<string>;
}

/** From a note to the blank line after the next block, so that one note serves a whole list or table. */
function reachOf(note: Range, { source: { text }, tree }: Fragment): Range {
  const hasOwnLines = text[note.end - 1] === '\n';
  const blocks = (['paragraph', 'heading', 'code'] as const).flatMap(
    (type): Range | never[] => nodesOf(tree, type).find(({ end }) => end > note.end - Number(!hasOwnLines)) ?? [],
  );
  const [block = note] = blocks.sort((a, b) => a.start - b.start);
  if (!hasOwnLines) return block;
  const blankLine = /\n[ \t]*\n|$/g;
  blankLine.lastIndex = block.end;
  return { start: note.start, end: blankLine.exec(text)?.index ?? text.length };
}

/** The warnings that a fragment allows, in its frontmatter and in its notes. */
export function allowancesIn(fragment: Fragment): WrittenAllowance[] {
  const { source, tree, allowed, spanOf } = fragment;
  const inFrontmatter = allowed.map((name) => ({ name, code: name.value, start: 0, end: source.text.length }));
  const notes = /promptc:\s*allow/.test(source.text) ? nodesOf(tree, 'note') : [];
  const inNotes = notes.flatMap((note) =>
    [...source.text.slice(note.start, note.end).matchAll(ALLOW_NOTE)].flatMap(
      ({ 1: lead = '', 2: list = '', index }) => {
        const { start, end } = reachOf(note, fragment);
        return Array.from(list.matchAll(/[\w-]+/g), ({ 0: code, index: offset }) => {
          const from = note.start + index + lead.length + offset;
          return { name: { value: code, at: spanOf({ start: from, end: from + code.length }) }, code, start, end };
        });
      },
    ),
  );
  return [...inFrontmatter, ...inNotes];
}
