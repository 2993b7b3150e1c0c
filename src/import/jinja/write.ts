import type { Token } from '../../targets/shared/token.js';
import type { Include, Logic, Piece, Print } from './parse.js';

/** A comment, and the line of the body that it stood on, from 0. */
export interface Comment {
  readonly words: string;
  readonly line: number;
}

/** Tags with nothing between them, which promptc takes as one when it removes white space. */
interface Tags {
  readonly kind: 'tags';
  readonly words: string[];
  readonly before: string;
  after: string;
}

type Part = Tags | Print | Include | { readonly kind: 'text'; text: string };

/** `{{ x | default("y") }}` as branches, for where the manifest cannot hold the default. */
export function asBranches(print: Print): Piece[] {
  const { at, name, fallback, replacesEmpty } = print;
  const tag = (keyword: string, test = ''): Logic => {
    return { kind: 'tag', at, keyword, words: keyword + test, before: '', after: '' };
  };
  const otherwise: Piece[] = fallback ? [tag('else'), { kind: 'text', text: fallback }] : [];
  return [tag('if', replacesEmpty ? ` ${name}` : ` ${name} is defined`), print, ...otherwise, tag('endif')];
}

function partsOf(pieces: readonly Piece[]): {
  parts: Part[];
  comments: { words: string; part: number; offset: number }[];
} {
  const parts: Part[] = [];
  const comments = [];
  for (const piece of pieces) {
    const last = parts.at(-1);
    if (piece.kind === 'comment') {
      const offset = last?.kind === 'text' ? last.text.length : 0;
      comments.push({ words: piece.words, part: parts.length - Number(offset > 0), offset });
    } else if (piece.kind === 'text') {
      if (last?.kind === 'text') last.text += piece.text;
      else if (piece.text) parts.push({ ...piece });
    } else if (piece.kind !== 'tag') parts.push(piece);
    else if (last?.kind === 'tags' && !last.after && !piece.before) {
      last.words.push(piece.words);
      last.after = piece.after;
    } else parts.push({ kind: 'tags', words: [piece.words], before: piece.before, after: piece.after });
  }
  return { parts, comments };
}

function textOf(part: Part | undefined): string {
  return part?.kind === 'text' ? part.text : '';
}

/**
 * Spells tags so that promptc removes the white space that Jinja did, and no other. That white space stays in the file,
 * for its layout, wherever a tag can remove it. `line` is what the file has so far on the tags' line.
 */
function spellTags(tags: Tags, line: string, previous: Part | undefined, [next, afterNext]: readonly Part[]): string {
  const following = next?.kind === 'text' ? afterNext : next;
  const rest = textOf(next) + (following ? `${following.kind === 'tags' ? following.before : ''}x` : '\n');
  const isAlone = (before: string, after: string): boolean =>
    /(?:^|\n)[ \t]*$/.test(line + before) && /^[ \t]*\n/.test(after + rest);
  const isIndent = !line && /^[ \t]*$/.test(tags.before);
  const mayKeepAfter = !/^\s/.test(textOf(next));
  const mayKeepBefore = !/\s/.test(textOf(previous).slice(-1));
  const after =
    mayKeepAfter || (tags.after === '\n' && isAlone(mayKeepBefore ? tags.before : '', '\n')) ? tags.after : '';
  const before = mayKeepBefore || (isIndent && isAlone('', after)) ? tags.before : '';
  const takesLine = isAlone(before, after);
  const left = before ? (takesLine && isIndent ? '' : '-') : takesLine && line ? '+' : '';
  const right = after ? (takesLine && after === '\n' ? '' : '-') : takesLine && next ? '+' : '';
  return `${before}{%${left} ${tags.words.join(' %}{% ')} ${right}%}${after}`;
}

/** A template in promptc's syntax. Its text is not escaped yet, and its comments are not in it. */
export function tokensOf(
  pieces: readonly Piece[],
  pathOf: (include: Include) => string,
): { tokens: Token[]; comments: Comment[] } {
  const { parts, comments } = partsOf(pieces);
  const tokens: Token[] = [];
  const firstLines: number[] = [];
  const lineEndsIn = (text: string): number => text.split('\n').length - 1;
  let [line, lineNumber] = ['', 0];
  const tokenOf = (part: Part, index: number): Token => {
    if (part.kind === 'text') return part;
    if (part.kind === 'include') return { kind: 'logic', text: `{file:${pathOf(part)}}` };
    if (part.kind === 'tags')
      return { kind: 'logic', text: spellTags(part, line, parts[index - 1], parts.slice(index + 1, index + 3)) };
    const text = `{{ ${part.name} }}`;
    return part.name.includes('.') ? { kind: 'logic', text } : { kind: 'placeholder', text, name: part.name };
  };
  for (const [index, part] of parts.entries()) {
    const token = tokenOf(part, index);
    tokens.push(token);
    firstLines.push(lineNumber);
    lineNumber += lineEndsIn(token.text);
    line = (line + token.text).slice((line + token.text).lastIndexOf('\n') + 1);
  }
  return {
    tokens: line ? [...tokens, { kind: 'text', text: '\n' }] : tokens,
    comments: comments.map(({ words, part, offset }) => ({
      words,
      line: (firstLines[part] ?? lineNumber) + lineEndsIn(textOf(parts[part]).slice(0, offset)),
    })),
  };
}
