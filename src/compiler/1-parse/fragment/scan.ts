import type { Report } from '../../../base/diagnostic.js';
import type { Outline } from '../../../base/markdown/outline.js';
import { covers, type Range, type SourceFile } from '../../../base/source-file.js';
import type { Frontmatter } from '../../model/fragment.js';
import { closerOf, openerOf, SPELLINGS } from '../../model/spellings.js';
import { createNode, type OwnNode } from '../../model/tree.js';
import { parseTag, type Tag } from './parse-tag.js';

const OPENERS = /\$\{\{|<!--\s*promptc:|\{%|(?<!\$)\{#|\{file:([^{}\n"]+)\}|(<<|\{\{|\$<|\$\{)[ \t]*([A-Za-z_]\w*)/g;
const WORD_OPENER = /[\s([{<>"'`=,|“”‘«（「]/;
const FRAGMENT_NAME = /^\s*\S+\.(?:md|mdc|txt|xml)\s*$/i;
export const JINJA_RAW_OPENER: RegExp = /^\{%[-+]?\s*raw\s*[-+]?%\}$/;
export const JINJA_RAW_CLOSER: RegExp = /\{%[-+]?\s*endraw\s*[-+]?%\}/g;

function escapeRegExp(text: string): string {
  return text.replace(/[${}]/g, '\\$&');
}

const SYNTAX = new Map(
  SPELLINGS.map((spelling) => {
    const [opener, closer] = [openerOf(spelling), closerOf(spelling)].map(escapeRegExp);
    const closing = new RegExp(`[ \\t]*${closer}`, 'y');
    return [openerOf(spelling), { spelling, closing, laterCloser: new RegExp(`(${closer})|${opener}|\\n`, 'g') }];
  }),
);

type CodeTest = (offset: number) => boolean;

/** Code makes a tag text. An indented block does not, since tags are often indented to show their nesting. */
export function hiddenTagTest(outline: Outline, isCode: CodeTest, hasLogicInCode = false): CodeTest {
  return (offset) => !hasLogicInCode && isCode(offset) && !covers(outline.indentedBlocks, offset);
}

const REST_OF_FIELD = /[ \t]*([.|[(][^{}\n]{0,200}?)[ \t]*\}\}/y;
/** To the closer, unless another tag or another paragraph starts first. */
const REST_OF_TAG = /(?:(?!\{%|\n\n).){0,20000}?%\}/sy;

class Scanner {
  readonly nodes: (OwnNode | Tag)[] = [];
  readonly #source: SourceFile;
  readonly #text: string;
  readonly #frontmatter: Frontmatter;
  readonly #isCode: CodeTest;
  readonly #report: Report;
  /** Absent if the text has no logic. */
  readonly #hidesTag: CodeTest | undefined;
  #heredocEnds: Set<string> | undefined;

  constructor(source: SourceFile, frontmatter: Frontmatter, isCode: CodeTest, report: Report, hidesTag: CodeTest) {
    this.#hidesTag = frontmatter.isJinja || frontmatter.literal === true ? undefined : hidesTag;
    this.#source = source;
    this.#text = source.text;
    this.#frontmatter = frontmatter;
    this.#isCode = isCode;
    this.#report = report;
    let match = this.#search(OPENERS, frontmatter.bodyStart);
    while (match) match = this.#search(OPENERS, this.#read(match));
  }

  #search(pattern: RegExp, from: number): RegExpExecArray | null {
    pattern.lastIndex = from;
    return pattern.exec(this.#text);
  }

  /** Returns where to go on. */
  #read(match: RegExpExecArray): number {
    const [typed, path, opener, name] = match;
    const range = { start: match.index, end: match.index + typed.length };
    if (this.#frontmatter.literalTexts?.some((text) => this.#text.startsWith(text, range.start)))
      return range.start + 1;
    if (typed.startsWith('<!--')) return this.#isCode(range.start) ? range.end : this.#note(range);
    if (typed === '{%' && this.#hidesTag) return this.#tag(range);
    if (typed === '{%' || typed === '{#')
      return this.#frontmatter.isJinja && this.#text[range.start - 1] !== '$'
        ? this.#jinjaTag(range, typed)
        : range.end;
    if (this.#frontmatter.literal === true) return range.start + 1;
    if (path !== undefined) return this.#include(range, path);
    if (opener && name) return this.#frontmatter.literal.has(name) ? range.end : this.#placeholder(range, opener, name);
    // All of a CI expression, `${{ … }}`, is text.
    const closer = this.#search(/(\}\})|\$\{\{|\n/g, range.end);
    return closer?.[1] ? closer.index + 2 : range.end;
  }

  #startsWord(offset: number): boolean {
    let at = offset;
    const previous = this.nodes.at(-1);
    while (this.#text[at - 1] === '*' || this.#text[at - 1] === '_') at--;
    if (previous?.type === 'placeholder' && previous.end === at) return false;
    return at <= this.#frontmatter.bodyStart || WORD_OPENER.test(this.#text.charAt(at - 1));
  }

  #isEscaped(offset: number): boolean {
    return this.#text[offset - 1] === '\\' && this.#startsWord(offset - 1);
  }

  #include(range: Range, path: string): number {
    // `{file: name, line: 3}` is an object in someone's prose.
    if (this.#isCode(range.start) || (/^\s/.test(path) && !FRAGMENT_NAME.test(path))) return range.start + 1;
    this.nodes.push(
      createNode(this.#source, {
        type: 'include',
        ...range,
        path: path.trim().replaceAll('\\', '/'),
        isEscaped: this.#isEscaped(range.start),
      }),
    );
    return range.end;
  }

  #placeholder(opening: Range, opener: string, name: string): number {
    const syntax = SYNTAX.get(opener);
    if (!syntax) return opening.end;
    const { start } = opening;
    const closer = this.#search(syntax.closing, opening.end)?.[0];
    const field = !closer && opener === '{{' && this.#hidesTag && this.#search(REST_OF_FIELD, opening.end);
    if (field) {
      const range = { start, end: opening.end + field[0].length };
      const flags = { isInCode: this.#isCode(start), isEscaped: this.#isEscaped(start) };
      this.nodes.push(createNode(this.#source, { type: 'field', ...range, name, rest: field[1] ?? '', ...flags }));
      return range.end;
    }
    if (!closer && this.#search(syntax.laterCloser, opening.end)?.[1]) return opening.end;
    const halfCloser = /[>}]/.test(this.#text.charAt(opening.end));
    const end = opening.end + (closer?.length ?? Number(halfCloser));
    const isInCode = this.#isCode(start);
    if (isInCode && opener === '<<' && !halfCloser && (!closer || this.#isAppendingHeredoc(start, name)))
      return opening.end;
    this.nodes.push(
      createNode(this.#source, {
        type: 'placeholder',
        start,
        end,
        name,
        spelling: syntax.spelling,
        isClosed: closer !== undefined,
        isInCode,
        isEscaped: this.#isEscaped(start),
        startsWord: this.#startsWord(start),
      }),
    );
    return end;
  }

  /** `cat <<EOF >> file` has the shape of a placeholder with a space in it. */
  #isAppendingHeredoc(start: number, name: string): boolean {
    this.#heredocEnds ??= new Set(Array.from(this.#text.matchAll(/^[ \t]*(\w+)$/gm), (line) => line[1] ?? ''));
    return this.#heredocEnds.has(name) || (name === 'EOF' && this.#text[start + 2] !== ' ');
  }

  #note(opening: Range): number {
    const closer = this.#text.indexOf('-->', opening.end);
    if (closer === -1) {
      const at = { source: this.#source, ...opening };
      this.#report({ code: 'note-unclosed', at, message: 'this note is never closed', help: 'end it with `-->`' });
      return this.#text.length;
    }
    const note = this.#withOwnLines({ start: opening.start, end: closer + 3 });
    this.nodes.push(createNode(this.#source, { type: 'note', ...note }));
    return note.end;
  }

  /** A note on lines of its own takes them with it, and one of the two blank lines around it. */
  #withOwnLines(note: Range): Range {
    const { bodyStart } = this.#frontmatter;
    let { start } = note;
    while (this.#text[start - 1] === ' ' || this.#text[start - 1] === '\t') start--;
    const lineEnd = this.#search(/[ \t]*(?:\n|$)/y, note.end)?.[0];
    if (lineEnd === undefined || (start > bodyStart && this.#text[start - 1] !== '\n')) return note;
    const end = note.end + lineEnd.length;
    const previous = this.nodes.at(-1);
    const first = previous?.type === 'note' && previous.end === start ? (this.nodes.pop()?.start ?? start) : start;
    const followsBlankLine = first === bodyStart || this.#text[first - 2] === '\n';
    return { start: first, end: end + Number(followsBlankLine && this.#text[end] === '\n') };
  }

  #tag({ start, end: afterOpener }: Range): number {
    const source = this.#source;
    const isEscaped = this.#text[start - 1] === '\\';
    const rest = isEscaped ? undefined : this.#search(REST_OF_TAG, afterOpener)?.[0];
    const end = afterOpener + (rest?.length ?? 0);
    if (this.#hidesTag?.(start)) {
      if (rest) this.nodes.push(createNode(source, { type: 'codeTag', start, end: afterOpener }));
      return afterOpener;
    }
    if (isEscaped) this.nodes.push(createNode(source, { type: 'backslash', start: start - 1, end: start }));
    else if (rest) this.nodes.push(parseTag({ source, start, end }, this.#report));
    else {
      const help = 'end it with `%}`; if it is plain text, write `\\{%`';
      this.#report({ code: 'tag-invalid', at: { source, start, end }, message: 'this tag is never closed', help });
    }
    return end;
  }

  #jinjaTag(opening: Range, opener: string): number {
    const endOf = (pattern: RegExp, from: number): number | undefined =>
      this.#search(pattern, from) ? pattern.lastIndex : undefined;
    let end = endOf(opener === '{%' ? /%\}/g : /#\}/g, opening.end);
    if (end && JINJA_RAW_OPENER.test(this.#text.slice(opening.start, end))) end = endOf(JINJA_RAW_CLOSER, end);
    if (end) this.nodes.push(createNode(this.#source, { type: 'jinja', start: opening.start, end }));
    else {
      const at = { source: this.#source, ...opening };
      this.#report({
        code: 'target-invalid',
        at,
        message: 'this Jinja tag is never closed',
        help: 'close it, or remove `template: jinja`',
      });
    }
    return end ?? this.#text.length;
  }
}

/** promptc's own syntax in a text, in order. `hidesTag` says where a tag is text. */
export function findOwnNodes(
  source: SourceFile,
  frontmatter: Frontmatter,
  isCode: CodeTest,
  report: Report,
  hidesTag: CodeTest,
): (OwnNode | Tag)[] {
  return new Scanner(source, frontmatter, isCode, report, hidesTag).nodes;
}
