import type { Report } from '../../base/diagnostic.js';
import { covers, type Span } from '../../base/source-file.js';
import type { Fragment } from '../1-parse/fragment/parse.js';
import type { ReadFragment } from '../2-link/sources.js';
import type { ExpandedFragment } from '../3-expand/fragments.js';
import { all } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';

/** Shorter paragraphs are often repeated on purpose. */
const LONG_PARAGRAPH = 120;
const MOST_COMPARED = 16;

interface Paragraph {
  readonly words: string;
  readonly at: Span;
}

const paragraphsByFragment = new WeakMap<Fragment, readonly Paragraph[]>();

function longParagraphs(fragment: Fragment): readonly Paragraph[] {
  const known = paragraphsByFragment.get(fragment);
  if (known) return known;
  const { source, outline, marks } = fragment;
  const notes = marks.filter(({ kind }) => kind === 'note');
  const paragraphs = outline.paragraphs
    .filter(({ start, end }) => end - start >= LONG_PARAGRAPH && !covers(notes, start))
    .map(({ start, end }) => ({
      at: { source, start, end },
      words: source.text.slice(start, end).replaceAll('\n', ' '),
    }));
  paragraphsByFragment.set(fragment, paragraphs);
  return paragraphs;
}

/** The same long paragraph twice in one prompt costs tokens, and the copies drift apart. */
export function checkDuplicateText(
  fragments: readonly ExpandedFragment[],
  files: ReadonlyMap<string, ReadFragment>,
  space: FlagSpace,
  report: Report,
): void {
  const seen = new Map<string, { readonly fragment: ExpandedFragment; readonly at: Span }[]>();
  const visit = (fragment: ExpandedFragment, parsed: Fragment | undefined, includedAt?: Span): void => {
    for (const { words, at } of parsed ? longParagraphs(parsed) : []) {
      const earlier = seen.get(words);
      if (!earlier) {
        seen.set(words, [{ fragment, at }]);
        continue;
      }
      const first = earlier.find((other) => space.satisfy(all([other.fragment.when, fragment.when])));
      if (first) {
        report({
          code: 'text-duplicate',
          at: first.at === at ? (includedAt ?? fragment.listed.entry.path.at) : at,
          message:
            first.at === at
              ? 'this puts a paragraph into the prompt a second time'
              : 'this paragraph is already in the prompt',
          related: [{ at: first.at, message: 'it is here too' }],
          help: 'keep one copy',
        });
      } else if (earlier.length < MOST_COMPARED) earlier.push({ fragment, at });
    }
  };
  for (const fragment of fragments) {
    visit(fragment, fragment.listed.parsed);
    for (const [path, includedAt] of fragment.includes) visit(fragment, files.get(path)?.fragment, includedAt);
  }
}
