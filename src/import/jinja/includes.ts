// An include in a fragment is trimmed and indented, and one in Jinja is not. These are the places where that can show.
import type { Report } from '../../base/diagnostic.js';
import type { Piece } from './parse.js';
import type { Template } from './templates.js';

function hasWords(piece: Piece): boolean {
  if (piece.kind === 'text') return piece.text.trim() !== '';
  return piece.kind === 'include' || (piece.kind === 'print' && piece.fallback !== '');
}

/** Whether some branch leaves a blank line at the start of these pieces, or nothing at all. */
function mayStartBlank(pieces: readonly Piece[], blankLine: RegExp, opener: RegExp, closer: RegExp): boolean {
  const blocks: { wasAtStart: boolean; hasEmptyBranch: boolean; hasElse: boolean }[] = [];
  let isAtStart = true;
  for (const piece of pieces) {
    const block = blocks.at(-1);
    if (piece.kind !== 'tag') {
      if (isAtStart && piece.kind === 'text' && blankLine.test(piece.text)) return true;
      isAtStart &&= !hasWords(piece);
    } else if (opener.test(piece.keyword))
      blocks.push({ wasAtStart: isAtStart, hasEmptyBranch: false, hasElse: false });
    else if (block && closer.test(piece.keyword)) {
      isAtStart ||= block.hasEmptyBranch || (block.wasAtStart && !block.hasElse);
      blocks.pop();
    } else if (block) {
      block.hasEmptyBranch ||= isAtStart;
      block.hasElse ||= piece.keyword === 'else';
      isAtStart = block.wasAtStart;
    }
  }
  return isAtStart;
}

function mayHaveBlankEdge({ pieces }: Template): boolean {
  const [opener, closer] = [/^(?:if|for)$/, /^end/];
  return (
    mayStartBlank(pieces, /^[ \t]*\n/, opener, closer) ||
    mayStartBlank(pieces.toReversed(), /\n[ \t]*$/, closer, opener)
  );
}

/** `body` is the template as a fragment. */
export function checkIncludes(
  { includes }: Template,
  body: string,
  pathOf: (of: Template) => string,
  report: Report,
): void {
  for (const [{ at, path }, included] of includes) {
    const warn = (message: string, help: string): void => report({ code: 'import-incomplete', at, message, help });
    const tag = `{file:${pathOf(included)}}`;
    const isIndented = (line: string): boolean =>
      /^[ \t>]/.test(line) && line.replace(/^[ \t>]+/, '').trimEnd() === tag;
    if (mayHaveBlankEdge(included))
      warn(
        `${path} may be empty or have blank lines at its edges, which Jinja keeps and a fragment's include drops`,
        'if the blank lines matter, write them around the include',
      );
    if (body.split('\n').some(isIndented))
      warn(
        `Jinja indents only the first line of ${path}, and a fragment's include indents them all`,
        'if that is not wanted, move the indentation into that file',
      );
  }
}
