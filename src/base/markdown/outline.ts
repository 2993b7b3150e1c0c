import { MAX_BLOCKS, MAX_NESTING } from '../limits.js';
import { lineEndAt, type Range, rangeAt } from '../source-file.js';

export interface Heading extends Range {
  readonly depth: number;
  readonly content: Range;
  readonly isUnderlined: boolean;
}

/** The blocks of a text, in order. */
export interface Outline {
  readonly headings: Heading[];
  readonly paragraphs: Range[];
  readonly codeBlocks: Range[];
  /** Those of the code blocks that have no fence. */
  readonly indentedBlocks: Range[];
  /** The marker of a fence that is still open where the text ends. */
  openFence?: Range | undefined;
  /** Where scanning stopped at a limit. */
  stopped?: { readonly offset: number; readonly limit: 'nesting' | 'blocks' };
}

/** The paragraph or the heading that holds `offset`. Only these hold inline Markdown. */
export function inlineBlockAt({ paragraphs, headings }: Outline, offset: number): Range | undefined {
  return rangeAt(paragraphs, offset) ?? rangeAt(headings, offset);
}

interface Growing {
  start: number;
  end: number;
}

type Leaf =
  | { readonly kind: 'paragraph' | 'indented'; readonly range: Growing }
  | { readonly kind: 'fence'; readonly range: Growing; readonly marker: string };

/** In the stack of open containers, any other number is a list item's indentation. */
const QUOTE = 0;
const CODE_INDENT = 4;
const LOWER_CASE_BIT = 0x20;
const BLOCK_STARTERS = '>#`~=-*_+0123456789';
const ATX_MARKER = /#{1,6}(?![^ \t\n])/y;
const FENCE_OPENER = /`{3,}(?=[^`\n]*(?![^\n]))|~{3,}/y;
const FENCE_CLOSER = /(?:`+|~+)(?=[ \t]*(?![^\n]))/y;
const MAY_CLOSE_FENCE = /[ \t]*[`~]/y;
const UNDERLINE = /(?:=+|-+)[ \t]*(?![^\n])/y;
const THEMATIC_BREAK = /([-*_])[ \t]*\1[ \t]*\1/y;
const LIST_MARKER = /(?:[-*+]|\d{1,9}[.)])(?![^ \t\n])/y;
const PLAIN_ITEM = /[-*] \*{0,2}[A-Za-z]/y;
const PLAIN_ITEM_INDENT = 2;
const REST_IS_BLANK = /[ \t]*(?![^\n])/y;

function isSpace(character: string | undefined): boolean {
  return character === ' ' || character === '\t';
}

/**
 * CommonMark's block structure, without HTML blocks (a `<rules>` line would hide the heading below it) and link
 * definitions. remark-parse is superlinear and far too slow to run on every build, so this finds the same blocks
 * in one pass. A property test holds the two equal.
 */
class BlockScanner {
  readonly outline: Outline = { headings: [], paragraphs: [], codeBlocks: [], indentedBlocks: [] };
  readonly #text: string;
  #containers: number[] = [];
  #leaf: Leaf | undefined;
  /** An item that starts with two blank lines takes no text, but to remark-parse it is open until some comes. */
  #lastItem: 'filled' | 'empty' | 'spent' = 'filled';
  #lineEnd = 0;
  /** The next character that is not a space, its column, and the column up to which containers have read. */
  #next = 0;
  #nextColumn = 0;
  #column = 0;

  constructor(text: string, start: number) {
    this.#text = text;
    const { headings, paragraphs, codeBlocks } = this.outline;
    for (let line = start; line < text.length && !this.outline.stopped; line = this.#lineEnd + 1) {
      this.#lineEnd = lineEndAt(text, line);
      if (!this.#scanPlainLine(line) && !this.#scanPlainItem(line)) this.#scanLine(line);
      if (headings.length + paragraphs.length + codeBlocks.length > MAX_BLOCKS)
        this.outline.stopped = { offset: line, limit: 'blocks' };
    }
    if (this.#leaf?.kind === 'fence') {
      const { start: fenceStart } = this.#leaf.range;
      this.outline.openFence = { start: fenceStart, end: fenceStart + this.#leaf.marker.length };
    }
  }

  get #indent(): number {
    return this.#nextColumn - this.#column;
  }

  get #isBlank(): boolean {
    return this.#next >= this.#lineEnd;
  }

  #take(length: number): void {
    this.#next += length;
    this.#nextColumn += length;
    this.#column = this.#nextColumn;
    for (let character = this.#text[this.#next]; isSpace(character); character = this.#text[++this.#next]) {
      this.#nextColumn += character === ' ' ? 1 : 4 - (this.#nextColumn % 4);
    }
  }

  #match(pattern: RegExp, at = this.#next): string | undefined {
    pattern.lastIndex = at;
    return pattern.test(this.#text) ? this.#text.slice(at, pattern.lastIndex) : undefined;
  }

  #takeQuoteMarker(): boolean {
    if (this.#indent >= CODE_INDENT || this.#text[this.#next] !== '>') return false;
    this.#take(1);
    if (this.#indent > 0) this.#column++;
    return true;
  }

  /** How many of the open containers go on in this line. */
  #continueContainers(): number {
    let continued = 0;
    for (const container of this.#containers) {
      if (container === QUOTE) {
        if (!this.#takeQuoteMarker()) break;
      } else if (!this.#isBlank) {
        if (this.#indent < container || (this.#lastItem === 'spent' && continued === this.#containers.length - 1))
          break;
        this.#column += container;
      }
      continued++;
    }
    return continued;
  }

  /** The short way for a line such as `- Be brief.`, which starts a list item unless it is in a fence. */
  #scanPlainItem(start: number): boolean {
    if (this.#leaf?.kind === 'fence' || !this.#match(PLAIN_ITEM, start)) return false;
    this.#containers = [PLAIN_ITEM_INDENT];
    this.#lastItem = 'filled';
    this.#leaf = { kind: 'paragraph', range: { start: start + PLAIN_ITEM_INDENT, end: this.#lineEnd } };
    this.outline.paragraphs.push(this.#leaf.range);
    return true;
  }

  /** The short way for most lines: outside any container, and empty, starting with a letter, or plainly in a fence. */
  #scanPlainLine(start: number): boolean {
    if (this.#containers.length) return false;
    const end = this.#lineEnd;
    const leaf = this.#leaf;
    const letter = this.#text.charCodeAt(start) | LOWER_CASE_BIT;
    const isPlain = start === end || (letter >= 0x61 && letter <= 0x7a);
    if (!isPlain && (leaf?.kind !== 'fence' || this.#match(MAY_CLOSE_FENCE, start))) return false;
    if (leaf?.kind === 'fence' || (leaf?.kind === 'paragraph' && start < end)) leaf.range.end = end;
    else if (start < end) {
      this.#leaf = { kind: 'paragraph', range: { start, end } };
      this.outline.paragraphs.push(this.#leaf.range);
    } else if (leaf?.kind === 'paragraph') this.#leaf = undefined;
    return true;
  }

  #scanLine(start: number): void {
    this.#next = start;
    this.#nextColumn = 0;
    this.#take(0);
    let depth = this.#continueContainers();
    const leaf = this.#leaf;
    const leafGoesOn = depth === this.#containers.length;
    this.#lastItem = this.#lastItem !== 'filled' && leafGoesOn && this.#isBlank ? 'spent' : 'filled';
    if (leaf?.kind === 'fence' && leafGoesOn) {
      leaf.range.end = this.#lineEnd;
      if (this.#indent < CODE_INDENT && this.#match(FENCE_CLOSER)?.startsWith(leaf.marker)) this.#leaf = undefined;
      return;
    }

    const interrupts = leaf !== undefined && leafGoesOn;
    for (;;) {
      const container = this.#openContainer(interrupts);
      if (container === undefined) break;
      this.#containers.length = depth;
      depth = this.#containers.push(container);
      this.#leaf = undefined;
      this.#lastItem = container !== QUOTE && this.#isBlank ? 'empty' : 'filled';
      if (depth > MAX_NESTING) {
        this.outline.stopped = { offset: this.#next, limit: 'nesting' };
        return;
      }
    }
    if (this.#scanLeaf(leafGoesOn) || depth >= this.#containers.length) return;
    // remark-parse ends indented code after one line if that line also closes a container.
    if (this.#leaf?.kind === 'indented') this.#leaf = undefined;
    this.#containers.length = depth;
  }

  #isThematicBreak(): boolean {
    const rule = this.#match(THEMATIC_BREAK);
    if (!rule) return false;
    for (let at = this.#next; at < this.#lineEnd; at++) {
      if (this.#text[at] !== rule[0] && !isSpace(this.#text[at])) return false;
    }
    return true;
  }

  #openContainer(interrupts: boolean): number | undefined {
    if (this.#takeQuoteMarker()) return QUOTE;
    const marker = this.#indent < CODE_INDENT ? this.#match(LIST_MARKER) : undefined;
    if (!marker || this.#isThematicBreak()) return undefined;
    const isEmpty = this.#match(REST_IS_BLANK, this.#next + marker.length) !== undefined;
    if (interrupts && (isEmpty || (marker.length > 1 && marker.slice(0, -1) !== '1'))) return undefined;
    const lineIndent = this.#column;
    this.#take(marker.length);
    this.#column += isEmpty || this.#indent > CODE_INDENT ? 1 : this.#indent;
    return this.#column - lineIndent;
  }

  /** Returns whether the line carries on a paragraph, which keeps its containers open even without their markers. */
  #scanLeaf(leafGoesOn: boolean): boolean {
    const leaf = this.#leaf;
    const line = { start: this.#next, end: this.#lineEnd };
    if (this.#isBlank) {
      if (leaf?.kind !== 'indented' || !leafGoesOn) this.#leaf = undefined;
      return false;
    }
    const isIndented = this.#indent >= CODE_INDENT;
    if (
      !isIndented &&
      BLOCK_STARTERS.includes(this.#text.charAt(line.start)) &&
      this.#scanMarkedLeaf(line, leafGoesOn)
    ) {
      return false;
    }
    if (leaf?.kind === 'paragraph' || (leaf?.kind === 'indented' && isIndented && leafGoesOn)) {
      leaf.range.end = line.end;
      return true;
    }
    this.#leaf = { kind: isIndented ? 'indented' : 'paragraph', range: line };
    (isIndented ? this.outline.codeBlocks : this.outline.paragraphs).push(line);
    if (isIndented) this.outline.indentedBlocks.push(line);
    return false;
  }

  #scanMarkedLeaf(line: Growing, leafGoesOn: boolean): boolean {
    const fence = this.#match(FENCE_OPENER);
    if (fence) {
      this.#leaf = { kind: 'fence', range: line, marker: fence };
      this.outline.codeBlocks.push(line);
      return true;
    }
    const hashes = this.#match(ATX_MARKER);
    if (hashes) {
      this.#take(hashes.length);
      this.outline.headings.push({
        start: line.start,
        end: line.end,
        depth: hashes.length,
        content: this.#atxContent(),
        isUnderlined: false,
      });
    } else if (this.#leaf?.kind === 'paragraph' && leafGoesOn && this.#match(UNDERLINE)) {
      const content = this.#leaf.range;
      const depth = this.#text[line.start] === '=' ? 1 : 2;
      this.outline.paragraphs.pop();
      this.outline.headings.push({ start: content.start, end: line.end, depth, content, isUnderlined: true });
    } else if (!this.#isThematicBreak()) return false;
    this.#leaf = undefined;
    return true;
  }

  #atxContent(): Range {
    const start = this.#next;
    const withoutSpaces = (end: number): number => {
      let at = end;
      while (at > start && isSpace(this.#text[at - 1])) at--;
      return at;
    };
    const end = withoutSpaces(this.#lineEnd);
    let closer = end;
    while (closer > start && this.#text[closer - 1] === '#') closer--;
    return { start, end: isSpace(this.#text[closer - 1]) ? withoutSpaces(closer) : end };
  }
}

export function outlineOf(text: string, start = 0): Outline {
  return new BlockScanner(text, start).outline;
}
