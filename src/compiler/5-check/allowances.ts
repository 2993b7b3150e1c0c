import type { Allowance } from '../../base/problem-list.js';
import { covers, type Located, type Range } from '../../base/source-file.js';
import { NOTE_OPENER } from '../1-parse/fragment/openers.js';
import type { Fragment } from '../model/fragment.js';
import { nodesOf } from '../model/tree.js';

/** Every code has a hyphen, which tells the list from a reason after it, and from a note that only starts with "allow". */
const ALLOW_NOTE = new RegExp(
  String.raw`((?:${NOTE_OPENER}|\{#[-+]?\s*promptc:)\s*allow\s+)(\w+(?:-\w+)+(?:(?:\s*,\s*|\s+)\w+(?:-\w+)+)*|\w+(?=\s*-->))`,
  'gi',
);

interface WrittenAllowance extends Allowance {
  readonly name: Located<string>;
}

/** From a note to the blank line after the next block, so that one note serves a whole list or table. */
function reachOf(note: Range, { source: { text }, tree, isJinja }: Fragment): Range {
  // Jinja keeps the line end after a comment.
  const hasOwnLines =
    text[note.end - 1] === '\n' || (isJinja && text[note.end] === '\n' && (text[note.start - 1] ?? '\n') === '\n');
  const blocks = (['paragraph', 'heading', 'code'] as const).flatMap(
    (type): Range | never[] => nodesOf(tree, type).find(({ end }) => end > note.end - Number(!hasOwnLines)) ?? [],
  );
  const [block = note] = blocks.sort((a, b) => a.start - b.start);
  if (!hasOwnLines) return block;
  const blankLine = /\n[ \t]*\n|$/g;
  blankLine.lastIndex = block.end;
  return { start: note.start, end: blankLine.exec(text)?.index ?? text.length };
}

/** An adopted file keeps its notes as text, so that its output is the same. They still allow what they did before. */
function notesKeptAsText({ source: { text }, tree, literalTexts }: Fragment): Range[] {
  return [...text.matchAll(ALLOW_NOTE)].flatMap(({ index: start }) => {
    const isListed = literalTexts?.some((each) => text.startsWith(each, start));
    if (!isListed || covers(nodesOf(tree, 'code'), start)) return [];
    const closer = /-->(?:[ \t]*\n)?|$/g;
    closer.lastIndex = start;
    closer.test(text);
    return { start, end: closer.lastIndex };
  });
}

/** The codes that a fragment allows, in its frontmatter and in its notes. */
export function allowancesIn(fragment: Fragment): WrittenAllowance[] {
  const { source, tree, allowed, spanOf } = fragment;
  const inFrontmatter = allowed.map((name) => ({ name, code: name.value, start: 0, end: source.text.length }));
  const notes = source.text.search(ALLOW_NOTE) === -1 ? [] : [...nodesOf(tree, 'note'), ...notesKeptAsText(fragment)];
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
