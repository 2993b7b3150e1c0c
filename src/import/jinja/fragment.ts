import type { Report } from '../../base/diagnostic.js';
import { type Range, withEdits } from '../../base/source-file.js';
import { parseFragment, type TreeNode } from '../../compiler/index.js';
import { type FragmentText, fragmentText, STAND_INS } from '../place/fragment-text.js';
import { readingOf, type Vocabulary } from '../place/marks.js';
import { firstDifference } from '../prove/same-text.js';
import { trimmed } from '../read/split.js';
import type { Include, Piece } from './parse.js';
import type { Template } from './templates.js';
import { type Comment, tokensOf } from './write.js';

/** Stands for a tag, a value or an include where two readings of a template are compared. */
const MARK = '\0';
const STOOD_FOR = new Map([...STAND_INS].map(([character, name]) => [name, character]));

/** The text that the compiler finds in a fragment, with a mark for each piece of syntax. */
function readBack(text: string, vocabulary: Vocabulary): string {
  const { tree } = parseFragment({ path: '', text });
  const edits = [{ start: 0, end: tree.start, text: '' }];
  const replace = ({ start, end }: Range, by: string): void => void edits.push({ start, end, text: by });
  const visit = (node: TreeNode): void => {
    if ('tag' in node) replace(node.tag, MARK);
    if ('children' in node) node.children.forEach(visit);
    if ('endTag' in node) replace(node.endTag, MARK);
    if (node.type === 'note' || node.type === 'backslash') replace(node, '');
    else if ('isEscaped' in node && node.isEscaped) return;
    else if (node.type === 'include' || (node.type === 'field' && vocabulary.known.has(node.name))) replace(node, MARK);
    else if (node.type === 'placeholder' && readingOf(node, vocabulary).kind === 'placeholder')
      replace(node, STOOD_FOR.get(node.name) ?? MARK);
  };
  tree.children.forEach(visit);
  return trimmed(withEdits(text, edits));
}

/** A note in code would be text, and one among blank lines takes one away. So each goes to the nearest line that will do. */
function withNotes(body: string, comments: readonly Comment[], readsRight: (body: string) => boolean): string {
  const lines = body.split('\n');
  const notes = lines.map(() => '');
  const joined = (): string => lines.map((line, index) => notes[index] + line).join('\n');
  for (const { words, line } of comments) {
    // `allow` would make it a directive.
    const note = `<!-- promptc: ${words.replace(/^allow\b/, 'note: allow').replaceAll('-->', '-- >')} -->\n`;
    const nextText = lines.findIndex((text, index) => index >= line && text.trim());
    const paragraph = lines.findLastIndex((text, index) => index < line && text && !lines[index - 1]);
    for (const index of [line, nextText, paragraph].filter((each) => each > 0 || each === line).concat(0)) {
      const before = notes[index] ?? '';
      notes[index] = before + note;
      if (!index || readsRight(joined())) break;
      notes[index] = before;
    }
  }
  return joined();
}

/** Writes a template as a fragment, and proves that the compiler finds the same text and syntax in it as Jinja does. */
export function fragmentOf(
  { body: { source } }: Template,
  pieces: readonly Piece[],
  pathOf: (include: Include) => string,
  vocabulary: Vocabulary,
  report: Report,
): FragmentText {
  const { tokens, comments } = tokensOf(pieces, pathOf);
  const draft = fragmentText(tokens, vocabulary);
  const marked = pieces.map((piece) => (piece.kind === 'text' ? piece.text : piece.kind === 'comment' ? '' : MARK));
  const expected = trimmed(marked.join(''));
  const differenceIn = (body: string): number | undefined =>
    firstDifference(expected, readBack(draft.frontmatter + body, vocabulary));
  const body = withNotes(draft.body, comments, (other) => differenceIn(other) === undefined);
  const offset = differenceIn(body);
  if (offset !== undefined) {
    const syntax = pieces.filter((piece) => 'at' in piece);
    const piece = syntax[expected.slice(0, offset).split(MARK).length - 1] ?? syntax.at(-1);
    const at = piece?.at ?? source.path;
    if (piece?.kind === 'include' && expected[offset] === MARK) {
      const message = 'a fragment cannot include a file inside Markdown code';
      report({ code: 'import-invalid', at, message, help: 'move the fence into that file, or remove the indentation' });
    } else {
      const message = 'a fragment would not read the text up to here as Jinja does';
      report({ code: 'import-mismatch', at, message, help: 'reword the original there, and import again' });
    }
  }
  return { ...draft, body };
}
