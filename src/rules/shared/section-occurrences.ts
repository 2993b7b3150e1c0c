import { outlineOf } from '../../base/markdown/outline.js';
import { covers, type Span } from '../../base/source-file.js';
import {
  all,
  allSegmentsOf,
  type ExpandedFragment,
  mappedText,
  SourceMap,
  type When,
  withConditions,
} from '../../compiler/model.js';
import { sectionKey } from '../../compiler/syntax.js';

/** A place that answers to a section's name. */
export interface Occurrence {
  readonly key: string;
  readonly fragment: ExpandedFragment;
  readonly fragmentIndex: number;
  /** In the fragment's text; -1 for the fragment as a whole. */
  readonly offset: number;
  /** Only the lowest rank present counts: the fragment, then headings by depth, then a tag. */
  readonly rank: number;
  readonly at: Span;
  /** When it is in the prompt. */
  readonly when: When;
}

export const FRAGMENT_RANK = 0;
const TAG_RANK = 7;
const TAG_LINE = /^[ \t]*<([A-Za-z][\w.-]*)(?:[ \t][^<>\n]*)?>[ \t]*$/gm;

export function fragmentOccurrence(fragment: ExpandedFragment, fragmentIndex: number): Occurrence {
  const { section, entry } = fragment.listed;
  return {
    key: sectionKey(section),
    fragment,
    fragmentIndex,
    offset: -1,
    rank: FRAGMENT_RANK,
    at: entry.path.at,
    when: fragment.when,
  };
}

/** The headings and `<name>` lines of a fragment. */
export function innerOccurrences(fragment: ExpandedFragment, fragmentIndex: number): Occurrence[] {
  const pieces = withConditions(allSegmentsOf(fragment)).filter(({ segment }) => segment.kind !== 'tag');
  const { text, segments } = fragment.template ? mappedText(pieces.map(({ segment }) => segment)) : fragment;
  const { headings, codeBlocks } = outlineOf(text);
  const index = new SourceMap(segments);
  const tags = [...text.matchAll(TAG_LINE)].filter((tag) => !covers(codeBlocks, tag.index + tag[0].indexOf('<')));
  const found = [
    ...headings.map(({ content: { start, end }, depth }) => ({
      start,
      end,
      name: text.slice(start, end),
      rank: depth,
    })),
    ...tags.map((tag) => ({ start: tag.index, end: tag.index + tag[0].length, name: tag[1] ?? '', rank: TAG_RANK })),
  ];
  const timesSeen = new Map<string, number>();
  return found.flatMap(({ name, rank, start, end }) => {
    // `<rules>` above an underlined heading is part of that heading to Markdown, but not of its name.
    const key = sectionKey(name.replace(/^(?:<[^<>\n]*>[ \t]*\n)+/, ''));
    const { when = true, loops = [] } = pieces[index.indexAt(start)] ?? {};
    const kind = `${rank}${key}${when === true ? '' : JSON.stringify(when)}`;
    const times = (timesSeen.get(kind) ?? 0) + 1;
    timesSeen.set(kind, times);
    // A second one shows the duplicate, and more would only make the search slow.
    if (times > 2) return [];
    const at = index.originOf({ start, end }) ?? fragment.listed.entry.path.at;
    const occurrence = { key, fragment, fragmentIndex, offset: start, rank, at, when: all([fragment.when, when]) };
    return loops.length ? [occurrence, occurrence] : [occurrence];
  });
}

export function compareOccurrences(a: Occurrence, b: Occurrence): number {
  return a.fragmentIndex - b.fragmentIndex || a.offset - b.offset;
}
