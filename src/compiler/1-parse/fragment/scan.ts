import type { Report } from '../../../base/diagnostic.js';
import type { Outline } from '../../../base/markdown/outline.js';
import { covers, type Range, type SourceFile } from '../../../base/source-file.js';
import { endOfRaw, isRawTag, type Lexed, lexTag } from '../../language/lex.js';
import { parsePrint } from '../../language/parse-tag.js';
import { namesIn } from '../../language/syntax.js';
import type { Frontmatter } from '../../model/fragment.js';
import { closerOf, openerOf, SPELLINGS } from '../../model/spellings.js';
import { createNode, type ForeignNode, type OwnNode } from '../../model/tree.js';
import { BRACES, COMMENT_OPENER, FOREIGN_COMMENT, FOREIGN_OPENER, NOTE_CLOSER, NOTE_OPENER } from './openers.js';
import { type Tag, tagOf } from './tags.js';

const OPENERS = new RegExp(
  [
    String.raw`\$\{\{`,
    NOTE_OPENER,
    String.raw`\{%`,
    String.raw`(?<!\$)\{#`,
    String.raw`\{file:([^{}\n]+)\}`,
    String.raw`(<<|\{\{|\$<|\$\{)[^\S\n]*([A-Z_](?:\w|\\_)*)`,
    FOREIGN_OPENER,
  ].join('|'),
  'gi',
);
const COMMENT = new RegExp(COMMENT_OPENER, 'y');
/** Handlebars' `{{else}}` has the shape of a placeholder. */
const BLOCK_WORD = /^(?:else|endif|endfor)$/;
const WORD_OPENER = /[\s([{<>"'`=,|“”‘«（「]/;
const FRAGMENT_NAME = /^\s*\S+\.(?:md|mdc|txt|xml)["']?(?:\s*$|\s+\w+=)/i;

function escapeRegExp(text: string): string {
  return text.replace(/[${}]/g, '\\$&');
}

const SYNTAX = new Map(
  SPELLINGS.map((spelling) => {
    const [opener, closer] = [openerOf(spelling), closerOf(spelling)].map(escapeRegExp);
    const closing = new RegExp(`[^\\S\\n]*${closer}`, 'y');
    return [openerOf(spelling), { spelling, closing, laterCloser: new RegExp(`(${closer})|${opener}|\\n`, 'g') }];
  }),
);

type CodeTest = (offset: number) => boolean;

/** Code makes a tag or a note text. An indented block does not, since both are often indented to show their nesting. */
export function hiddenTagTest(outline: Outline, isCode: CodeTest, hasLogicInCode = false): CodeTest {
  return (offset) => !hasLogicInCode && isCode(offset) && !covers(outline.indentedBlocks, offset);
}

/** For a tag that is text: to the closer, unless another tag or another paragraph starts first. */
const REST_OF_TAG = /(?:(?!\{%|\n\n).){0,20000}?%\}/sy;

class Scanner {
  readonly nodes: (OwnNode | Tag)[] = [];
  readonly #source: SourceFile;
  readonly #text: string;
  readonly #frontmatter: Frontmatter;
  readonly #isCode: CodeTest;
  readonly #report: Report;
  readonly #hidesNote: CodeTest;
  /** Absent if the text has no logic. */
  readonly #hidesTag: CodeTest | undefined;
  #heredocEnds: Set<string> | undefined;

  constructor(source: SourceFile, frontmatter: Frontmatter, outline: Outline, isCode: CodeTest, report: Report) {
    const hasLogic = frontmatter.literal !== true;
    this.#hidesNote = hiddenTagTest(outline, isCode);
    this.#hidesTag = hasLogic ? hiddenTagTest(outline, isCode, frontmatter.hasLogicInCode) : undefined;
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
    if (typed.startsWith('<!')) return this.#hidesNote(range.start) ? range.end : this.#note(range);
    if (typed === '{%' && this.#hidesTag) return this.#tag(range);
    if (typed === '{#' && this.#hidesTag) return this.#hidesTag(range.start) ? range.end : this.#comment(range);
    if (typed === '{%' || typed === '{#') return range.end;
    if (this.#frontmatter.literal === true) return range.start + 1;
    if (path !== undefined) return this.#include(range, path);
    if (opener && name) {
      const plainName = name.replaceAll('\\', '');
      return this.#frontmatter.literal.has(plainName) ? range.end : this.#placeholder(range, opener, plainName);
    }
    if (typed !== '${{') return this.#foreign(range.start) ?? range.start + 1;
    // All of a CI expression, `${{ … }}`, is text. One bare name may be a price instead.
    if (this.#search(/[ \t]*\w+[ \t]*\}\}/y, range.end)) return this.#foreign(range.start) ?? range.end;
    const closer = this.#search(/(\}\})|\$\{\{|\n/g, range.end);
    return closer?.[1] ? closer.index + 2 : range.end;
  }

  /** With `logic: everywhere`, an include or double braces in code are read as they are in prose. */
  #isShownAsCode(offset: number): boolean {
    return !this.#frontmatter.hasLogicInCode && this.#isCode(offset);
  }

  #placeOf(start: number): Pick<ForeignNode, 'isInCode' | 'isEscaped' | 'startsWord'> {
    return {
      isInCode: this.#isShownAsCode(start),
      isEscaped: this.#isEscaped(start),
      startsWord: this.#startsWord(start),
    };
  }

  /** In Markdown a tag ends within its paragraph. */
  #lex(start: number, closer: string): Lexed | undefined {
    const lexed = lexTag(this.#text, start, closer);
    return lexed && !this.#text.slice(start, lexed.end).includes('\n\n') ? lexed : undefined;
  }

  #foreign(start: number): number | undefined {
    if (!this.#hidesTag) return undefined;
    const lexed = this.#text.startsWith('{{', start) ? this.#lex(start, '}}') : undefined;
    const parsed = lexed ? parsePrint(this.#source, lexed) : {};
    const expression =
      lexed && parsed.expr && namesIn(parsed.expr).length ? this.#text.slice(start, lexed.end) : undefined;
    const comment = this.#search(FOREIGN_COMMENT, start)?.[0];
    const typed = comment && !this.#isShownAsCode(start) ? comment : (expression ?? this.#search(BRACES, start)?.[0]);
    if (!typed || typed.startsWith('{{file:')) return undefined;
    const [word = ''] = /[A-Za-z_]\w*/.exec(typed) ?? [];
    const { literal } = this.#frontmatter;
    const range = { start, end: start + typed.length };
    const flags = this.#placeOf(start);
    if (literal !== true && !literal.has(word))
      this.nodes.push(
        createNode(this.#source, { type: 'foreign', ...range, ...flags, ...(lexed?.end === range.end && parsed) }),
      );
    return range.end;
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
    const isObject = /^\s|"/.test(path) && !FRAGMENT_NAME.test(path);
    if (isObject || !this.#text.startsWith('{file:', range.start)) return range.start + 1;
    const isIndented = this.#isShownAsCode(range.start);
    if (isIndented && (this.#hidesNote(range.start) || !FRAGMENT_NAME.test(path))) return range.start + 1;
    this.nodes.push(
      createNode(this.#source, {
        type: 'include',
        ...range,
        path: path.trim().replaceAll('\\', '/'),
        isEscaped: this.#isEscaped(range.start),
        isIndented,
      }),
    );
    return range.end;
  }

  #placeholder(opening: Range, opener: string, name: string): number {
    const syntax = SYNTAX.get(opener);
    if (!syntax) return opening.end;
    const { start } = opening;
    const closer = this.#search(syntax.closing, opening.end)?.[0];
    if (closer && opener === '{{' && BLOCK_WORD.test(name)) return this.#foreign(start) ?? opening.end;
    const afterBraces = !closer && opener === '{{' ? this.#foreign(start) : undefined;
    if (afterBraces) return afterBraces;
    if (!closer && this.#search(syntax.laterCloser, opening.end)?.[1]) return this.#foreign(start) ?? opening.end;
    const halfCloser = /[>}]/.test(this.#text.charAt(opening.end));
    const end = opening.end + (closer?.length ?? Number(halfCloser));
    const isInCode = opener === '{{' ? this.#isShownAsCode(start) : this.#isCode(start);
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
    const closer = this.#search(NOTE_CLOSER, opening.end);
    if (closer) return this.#addNote(this.#withOwnLines({ start: opening.start, end: NOTE_CLOSER.lastIndex }));
    const at = { source: this.#source, ...opening };
    this.#report({ code: 'note-unclosed', at, message: 'this note is never closed', help: 'end it with `-->`' });
    return this.#text.length;
  }

  #addNote(note: Range): number {
    this.nodes.push(createNode(this.#source, { type: 'note', ...note }));
    return note.end;
  }

  #comment(opening: Range): number {
    const source = this.#source;
    const text = this.#text;
    if (!this.#search(COMMENT, opening.start)) return opening.end;
    if (text[opening.start - 1] === '\\') {
      this.nodes.push(createNode(source, { type: 'backslash', start: opening.start - 1, end: opening.start }));
      return opening.end;
    }
    const closer = this.#search(/#\}|(?<![${])\{#\s/g, opening.end);
    if (closer?.[0] !== '#}') {
      const help = 'end it with `#}`; if it is plain text, write `\\{#`';
      if (this.#search(/[-+]?\s/y, opening.end))
        this.#report({
          code: 'note-unclosed',
          at: { source, ...opening },
          message: 'this comment is never closed',
          help,
        });
      return opening.end;
    }
    let { start } = opening;
    let end = closer.index + 2;
    const [stripsBefore, stripsAfter] = [text[opening.end] === '-', text[closer.index - 1] === '-'];
    if (!stripsBefore && !stripsAfter) return this.#addNote(this.#withOwnLines({ start, end }));
    const floor = this.nodes.at(-1)?.end ?? this.#frontmatter.bodyStart;
    while (stripsBefore && start > floor && /\s/.test(text.charAt(start - 1))) start--;
    while (stripsAfter && /\s/.test(text.charAt(end))) end++;
    return this.#addNote({ start, end });
  }

  /** A note on lines of its own takes them with it, and one of the two blank lines around it. */
  #withOwnLines(note: Range): Range {
    const { bodyStart } = this.#frontmatter;
    let { start } = note;
    const floor = this.nodes.at(-1)?.end ?? bodyStart;
    while (start > floor && /[ \t]/.test(this.#text.charAt(start - 1))) start--;
    const lineEnd = this.#search(/[ \t]*(?:\n|$)/y, note.end)?.[0];
    if (lineEnd === undefined || (start > bodyStart && this.#text[start - 1] !== '\n')) return note;
    const end = note.end + lineEnd.length;
    const previous = this.nodes.at(-1);
    const first = previous?.type === 'note' && previous.end === start ? (this.nodes.pop()?.start ?? start) : start;
    const followsBlankLine = first === bodyStart || this.#text[first - 2] === '\n';
    return { start: first, end: end + Number(followsBlankLine && this.#text[end] === '\n') };
  }

  #tag({ start, end }: Range): number {
    const source = this.#source;
    const isHidden = this.#hidesTag?.(start);
    // Placeholders inside a tag that is text are still read, so only its opener is passed over.
    const rest = isHidden ? this.#search(REST_OF_TAG, end)?.[0] : undefined;
    if (isHidden && !rest) return end;
    if (this.#text[start - 1] === '\\')
      this.nodes.push(createNode(source, { type: 'backslash', start: start - 1, end: start }));
    else if (isHidden) this.nodes.push(createNode(source, { type: 'codeTag', start, end, text: `{%${rest}` }));
    else return this.#liveTag({ start, end });
    return end;
  }

  #liveTag(opening: Range): number {
    const source = this.#source;
    const lexed = this.#lex(opening.start, '%}');
    const closing = lexed && isRawTag(lexed) ? endOfRaw(this.#text, lexed.end) : lexed;
    if (!lexed || !closing) {
      const help = `end it with \`${lexed ? '{% endraw %}' : '%}'}\`; if it is plain text, write \`\\{%\``;
      this.#report({ code: 'tag-invalid', at: { source, ...opening }, message: 'this tag is never closed', help });
      return opening.end;
    }
    const tag = tagOf(source, lexed);
    this.nodes.push(inMarkdown(tag));
    if (closing !== lexed) this.nodes.push({ ...tag, ...closing, marks: { source, ...closing } });
    return closing.end;
  }
}

/** Markdown has an include of its own, and a tag that promptc does not know may be meant as text. */
function inMarkdown(tag: Tag): Tag {
  const { keyword, problem, marks } = tag;
  if (keyword === 'include') {
    const message = 'a Markdown fragment has no `include` tag';
    return {
      ...tag,
      expr: undefined,
      problem: { code: 'tag-invalid', at: marks, message, help: 'write `{file:path}`' },
    };
  }
  if (!problem || /^(?:if|elif|for)$/.test(keyword)) return tag;
  return { ...tag, problem: { ...problem, help: `${problem.help}\nif it is plain text, write \`\\{%\`` } };
}

/** promptc's own syntax in a text, in order. */
export function findOwnNodes(
  source: SourceFile,
  frontmatter: Frontmatter,
  outline: Outline,
  isCode: CodeTest,
  report: Report,
): (OwnNode | Tag)[] {
  return new Scanner(source, frontmatter, outline, isCode, report).nodes;
}
