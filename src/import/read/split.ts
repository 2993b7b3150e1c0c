import { type Heading, outlineOf } from '../../base/markdown/outline.js';
import { covers, lineEndAt, lineStartAt, type Range, type Span, textOf } from '../../base/source-file.js';
import { withoutBlankLines } from '../../compiler/model.js';
import { jinjaBlocks } from './jinja-blocks.js';
import { fragmentName } from './names.js';
import type { Body, Section } from './original.js';
import { type XmlElement, xmlElements } from './xml-elements.js';

export const DEFAULT_SEPARATOR = '\n\n';

const INTRO = 'intro';
const DIVIDER = /\n\n={4,}\n\n(?=\S)/g;
const FILLER =
  /^(?:an?|the|this|these|you|your|task|is|are|to|of|for|and|in|as|be|have|will|must|always|use|when|after|how|critical|important|note)$/i;

interface Cut {
  readonly start: number;
  readonly name: string;
}

/** The text from one cut to the next, without the blank lines or the divider at its end. */
interface SectionRange extends Cut, Range {}

export function trimmed(text: string): string {
  const { start, end } = withoutBlankLines(text);
  return text.slice(start, end);
}

/** The headings down to the first level that has several. A lone title stays with the opening text. */
function headingCuts(text: string, headings: readonly Heading[]): Cut[] {
  const level = [1, 2, 3, 4, 5].find((most) => headings.filter(({ depth }) => depth === most).length > 1) ?? 6;
  const chosen = headings.filter(({ depth }) => depth <= level);
  const cuts = chosen.map(({ start, content }) => ({ start, name: text.slice(content.start, content.end) }));
  const [first, ...others] = chosen;
  const hasTitle = first?.start === 0 && others.length > 0 && others.every(({ depth }) => depth > first.depth);
  if (first?.start === 0 && !hasTitle) return cuts;
  return [{ start: 0, name: INTRO }, ...cuts.slice(Number(hasTitle))];
}

/** For a section that has no heading: the tag or title among its first lines, else how it starts. */
function openingWords(text: string, start: number): string {
  const [prose = ''] = text.slice(start, start + 1000).split('```', 1);
  const lines = prose.split('\n', 3);
  const title = lines.find((line) => /^(?:<[\w-]+>|#+[^#]+#*)\s*$/.test(line));
  const label = /^[\s\d.*]*((?:[^\s:]+ ){0,2}[^\s:]+):/.exec(prose)?.[1];
  if (title || (label && !FILLER.test(label))) return title ?? label ?? '';
  const words = prose.split(/[\s:,.*]+/).filter((word) => /\p{L}/u.test(word) && !FILLER.test(word));
  return words.slice(0, 3).join(' ');
}

/** A prompt that is made of XML elements comes apart at those. */
function tagCuts(blocks: readonly XmlElement[], others: readonly Cut[]): Cut[] {
  const starts = new Set(blocks.map(({ start }) => start));
  return [...others.filter(({ start }) => !starts.has(start)), ...blocks].sort((a, b) => a.start - b.start);
}

/** A prompt that was joined from sections with `====` lines comes apart best at those. */
function dividerCuts(text: string, dividers: readonly RegExpExecArray[]): Cut[] {
  const starts = dividers.map((divider) => divider.index + divider[0].length);
  return [{ start: 0, name: INTRO }, ...starts.map((start) => ({ start, name: openingWords(text, start) }))];
}

/** A fence in a list item or a quote ends with it. Cut off there it would be open, so its section takes in the next. */
function withFencesWhole(text: string, pieces: readonly SectionRange[]): SectionRange[] {
  const whole: SectionRange[] = [];
  let fenceOpensIn: SectionRange | undefined;
  for (const piece of pieces) {
    whole.push({ ...((fenceOpensIn && whole.pop()) ?? piece), end: piece.end });
    const start = (fenceOpensIn ?? piece).start;
    const fence = outlineOf(text.slice(start, piece.end)).openFence;
    fenceOpensIn = fence && (start + fence.start < piece.start ? fenceOpensIn : piece);
  }
  return whole;
}

/** Cuts a prompt into sections. With `mayHaveBlankEdge` true of one, none is trimmed. */
export function split(whole: Span, mayHaveBlankEdge: (section: string) => boolean = () => false): Body {
  const kept = withoutBlankLines(textOf(whole));
  const text = textOf(whole).slice(kept.start, kept.end);
  const { headings, codeBlocks } = outlineOf(text);
  const blocks = jinjaBlocks(text);
  const isFree = (offset: number): boolean => !covers(blocks, offset) && !covers(codeBlocks, offset);
  const sectionOf = ({ name, start }: Cut, end: number, ending: string): Section => {
    const offset = whole.start + kept.start;
    const at = { source: whole.source, start: offset + start, end: offset + end };
    return { name: fragmentName(name), extension: '.md', text: text.slice(start, end) + ending, at };
  };

  const dividers = [...text.matchAll(DIVIDER)].filter(({ index }) => isFree(index + 2));
  const isDivided = dividers.length > 1 && dividers.every(([divider]) => divider === dividers[0]?.[0]);
  const isCutPoint = ({ start, content }: Heading): boolean =>
    start === lineStartAt(text, start) && isFree(start) && lineEndAt(text, start) >= content.end;
  const elements = xmlElements(text, isFree);
  const outerHeadings = headings.filter((heading) => isCutPoint(heading) && !covers(elements, heading.start));
  const outerCuts = tagCuts(outerHeadings.length > 1 ? [] : elements, headingCuts(text, outerHeadings));
  const cuts = isDivided ? dividerCuts(text, dividers) : outerCuts;
  const pieces = withFencesWhole(
    text,
    cuts.map(({ start, name }, index): SectionRange => {
      const limit = (isDivided ? dividers[index]?.index : cuts[index + 1]?.start) ?? text.length;
      return { name, start, end: start + withoutBlankLines(text.slice(start, limit)).end };
    }),
  );

  const gaps = pieces.slice(1).map(({ start }, index) => text.slice(pieces[index]?.end, start));
  const [gap = DEFAULT_SEPARATOR] = gaps;
  if (
    gaps.every((other) => other === gap) &&
    !pieces.some(({ start, end }) => mayHaveBlankEdge(text.slice(start, end)))
  ) {
    const sections = pieces.map((piece) => sectionOf(piece, piece.end, '\n'));
    return { text, sections, separator: gap, trims: true };
  }
  // Each fragment keeps the blank lines after it that the separator does not supply.
  const separator = gaps.every((other) => other.endsWith('\n\n')) ? '\n' : '';
  const sections = pieces.map((piece, index) => {
    const next = pieces[index + 1];
    return next ? sectionOf(piece, next.start - separator.length, '') : sectionOf(piece, text.length, '\n');
  });
  return { text, sections, separator, trims: false };
}
