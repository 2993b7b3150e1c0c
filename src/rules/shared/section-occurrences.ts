import { outlineOf } from '../../base/markdown/outline.js';
import { covers, type Span } from '../../base/source-file.js';
import { type ExpandedFragment, SourceMap, sectionKey } from '../../compiler/index.js';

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
}

export const FRAGMENT_RANK = 0;
const TAG_RANK = 7;
const TAG_LINE = /^[ \t]*<([A-Za-z][\w.-]*)(?:[ \t][^<>\n]*)?>[ \t]*$/gm;

export function fragmentOccurrence(fragment: ExpandedFragment, fragmentIndex: number): Occurrence {
  const { section, entry } = fragment.listed;
  return { key: sectionKey(section), fragment, fragmentIndex, offset: -1, rank: FRAGMENT_RANK, at: entry.path.at };
}

/** The headings and `<name>` lines of a fragment. */
export function innerOccurrences(fragment: ExpandedFragment, fragmentIndex: number): Occurrence[] {
  const { headings, codeBlocks } = outlineOf(fragment.text);
  const index = new SourceMap(fragment.segments);
  const tags = [...fragment.text.matchAll(TAG_LINE)].filter(
    (tag) => !covers(codeBlocks, tag.index + tag[0].indexOf('<')),
  );
  const found = [
    ...headings.map(({ content: { start, end }, depth }) => ({
      start,
      end,
      name: fragment.text.slice(start, end),
      rank: depth,
    })),
    ...tags.map((tag) => ({ start: tag.index, end: tag.index + tag[0].length, name: tag[1] ?? '', rank: TAG_RANK })),
  ];
  const timesSeen = new Map<string, number>();
  return found.flatMap(({ name, rank, start, end }) => {
    // `<rules>` above an underlined heading is fragment of that heading to Markdown, but not of its name.
    const key = sectionKey(name.replace(/^(?:<[^<>\n]*>[ \t]*\n)+/, ''));
    const times = (timesSeen.get(rank + key) ?? 0) + 1;
    timesSeen.set(rank + key, times);
    // A second one shows the duplicate, and more would only make the search slow.
    return times > 2
      ? []
      : [
          {
            key,
            fragment,
            fragmentIndex,
            offset: start,
            rank,
            at: index.originOf({ start, end }) ?? fragment.listed.entry.path.at,
          },
        ];
  });
}

export function compareOccurrences(a: Occurrence, b: Occurrence): number {
  return a.fragmentIndex - b.fragmentIndex || a.offset - b.offset;
}
