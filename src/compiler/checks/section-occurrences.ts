import { covers, type Span } from '../../source/source-file.js';
import type { Part } from '../fold/parts.js';
import { SegmentIndex } from '../fold/segments.js';
import { sectionKey } from '../fragment/section-name.js';
import { outlineOf } from '../markdown/outline.js';

/** A place that answers to a section's name. */
export interface Occurrence {
  readonly key: string;
  readonly part: Part;
  readonly partIndex: number;
  /** In the part's text; -1 for the fragment as a whole. */
  readonly offset: number;
  /** Only the lowest rank present counts: the fragment, then headings by depth, then a tag. */
  readonly rank: number;
  readonly at: Span;
}

export const FRAGMENT_RANK = 0;
const TAG_RANK = 7;
const TAG_LINE = /^[ \t]*<([A-Za-z][\w.-]*)(?:[ \t][^<>\n]*)?>[ \t]*$/gm;

export function fragmentOccurrence(part: Part, partIndex: number): Occurrence {
  const { section, entry } = part.slot;
  return { key: sectionKey(section), part, partIndex, offset: -1, rank: FRAGMENT_RANK, at: entry.path.at };
}

/** The headings and `<name>` lines of a part. */
export function innerOccurrences(part: Part, partIndex: number): Occurrence[] {
  const { headings, codeBlocks } = outlineOf(part.text);
  const index = new SegmentIndex(part.segments);
  const tags = [...part.text.matchAll(TAG_LINE)].filter((tag) => !covers(codeBlocks, tag.index + tag[0].indexOf('<')));
  const found = [
    ...headings.map(({ content: { start, end }, depth }) => ({
      start,
      end,
      name: part.text.slice(start, end),
      rank: depth,
    })),
    ...tags.map((tag) => ({ start: tag.index, end: tag.index + tag[0].length, name: tag[1] ?? '', rank: TAG_RANK })),
  ];
  const timesSeen = new Map<string, number>();
  return found.flatMap(({ name, rank, start, end }) => {
    // `<rules>` above an underlined heading is part of that heading to Markdown, but not of its name.
    const key = sectionKey(name.replace(/^(?:<[^<>\n]*>[ \t]*\n)+/, ''));
    const times = (timesSeen.get(rank + key) ?? 0) + 1;
    timesSeen.set(rank + key, times);
    // A second one shows the duplicate, and more would only make the search slow.
    return times > 2
      ? []
      : [{ key, part, partIndex, offset: start, rank, at: index.originOf({ start, end }) ?? part.slot.entry.path.at }];
  });
}

export function compareOccurrences(a: Occurrence, b: Occurrence): number {
  return a.partIndex - b.partIndex || a.offset - b.offset;
}
