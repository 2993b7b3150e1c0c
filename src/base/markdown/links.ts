import { posix } from 'node:path';
import type { Ask } from '../memo.js';
import type { Range } from '../source-file.js';
import { type InlineNode, inlineNodesIn } from './inline.js';
import { inlineBlockAt, type Outline, outlineOf } from './outline.js';

/** A path that a text names. The range is the path as it is written, without an anchor or a query. */
export interface PathMention extends Range {
  /** Decoded. */
  readonly path: string;
}

/** What every destination follows. It looks ahead at the characters that need no parser, and at the one after them. */
const BEFORE_DESTINATION = /\][(:] ?(?=([^\s()<>[\]\\&#?]*)(.?))/gs;
const ENDS_PATH = /^[)#? \t\n]?$/;
const NOT_RELATIVE = /^(?:[a-z][a-z\d+.-]*:|[/~]|www\.|$)/i;
/** The `#` of a character reference, such as `&#233;`, starts no anchor. */
const QUERY_OR_ANCHOR = /(?:\?|#(?!(?<=&#)\w+;)).*/s;

function decoded(path: string): string {
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

type LinkTest = (link: PathMention) => boolean;

/** False only if it is plain to see that no wanted link starts here, whether or not this is a link at all. */
function isInQuestion({ 0: lead, 1: plain = '', 2: next = '', index }: RegExpExecArray, isWanted: LinkTest): boolean {
  if (!plain) return next !== '#';
  if (NOT_RELATIVE.test(plain)) return false;
  const start = index + lead.length;
  return !ENDS_PATH.test(next) || isWanted({ start, end: start + plain.length, path: decoded(plain) });
}

/** Reads a text's inline Markdown. It parses only the blocks that are asked about. */
export class InlineReader {
  readonly #text: string;
  readonly #ask: Ask;
  readonly #parsed = new Map<Range, InlineNode[]>();
  #outline: Outline | undefined;

  constructor(text: string, ask: Ask) {
    this.#text = text;
    this.#ask = ask;
  }

  #nodesOfBlockAt(offset: number): InlineNode[] | undefined {
    this.#outline ??= outlineOf(this.#text);
    const block = inlineBlockAt(this.#outline, offset);
    if (block && !this.#parsed.has(block)) this.#parsed.set(block, inlineNodesIn(this.#text, block, this.#ask));
    return block && this.#parsed.get(block);
  }

  /** The inline nodes around an offset, or undefined in a code block. */
  nodesAt(offset: number): InlineNode[] | undefined {
    return this.#nodesOfBlockAt(offset)?.filter(({ start, end }) => start <= offset && offset < end);
  }

  /** The relative destinations of links, images and definitions that pass a test, in order. */
  links(isWanted: LinkTest): PathMention[] {
    const blocks = new Set<InlineNode[]>();
    for (const match of this.#text.matchAll(BEFORE_DESTINATION)) {
      const nodes = isInQuestion(match, isWanted) && this.#nodesOfBlockAt(match.index);
      if (nodes) blocks.add(nodes);
    }
    const destinations = [...blocks].flat().flatMap(({ destination }) => destination ?? []);
    // A link comes before the image in its text, but its destination comes after the image's.
    return destinations
      .sort((a, b) => a.start - b.start)
      .flatMap(({ start, end, url }) => {
        const path = url.replace(/[#?].*/s, '');
        const { length } = this.#text.slice(start, end).replace(QUERY_OR_ANCHOR, '');
        return NOT_RELATIVE.test(path) ? [] : [{ start, end: start + length, path: decoded(path) }];
      })
      .filter(isWanted);
  }
}

/** The way from a folder to a path, both from one base. `like` lends its leading `./` and its closing `/`. */
export function pathFrom(folder: string, path: string, like: string): string {
  const way = posix.relative(folder, path) || '.';
  return (like.startsWith('./') && !way.startsWith('.') ? './' : '') + way + (like.endsWith('/') ? '/' : '');
}

export function asDestination(path: string): string {
  return path.replace(/[\s()<>%#?\\]/g, (character) =>
    '()'.includes(character) ? `%${character.charCodeAt(0).toString(16)}` : encodeURIComponent(character),
  );
}
