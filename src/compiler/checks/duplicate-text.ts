import type { Report } from '../../source/diagnostic.js';
import { covers, type Span } from '../../source/source-file.js';
import { all } from '../conditions/logic.js';
import type { FlagSpace } from '../conditions/search.js';
import type { ReadFragment } from '../files/sources.js';
import type { Part } from '../fold/parts.js';
import type { Fragment } from '../fragment/parse.js';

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
  parts: readonly Part[],
  fragments: ReadonlyMap<string, ReadFragment>,
  space: FlagSpace,
  report: Report,
): void {
  const seen = new Map<string, { readonly part: Part; readonly at: Span }[]>();
  const visit = (part: Part, fragment: Fragment | undefined, includedAt?: Span): void => {
    for (const { words, at } of fragment ? longParagraphs(fragment) : []) {
      const earlier = seen.get(words);
      if (!earlier) {
        seen.set(words, [{ part, at }]);
        continue;
      }
      const first = earlier.find((other) => space.satisfy(all([other.part.when, part.when])));
      if (first) {
        report({
          code: 'text-duplicate',
          at: first.at === at ? (includedAt ?? part.slot.entry.path.at) : at,
          message:
            first.at === at
              ? 'this puts a paragraph into the prompt a second time'
              : 'this paragraph is already in the prompt',
          related: [{ at: first.at, message: 'it is here too' }],
          help: 'keep one copy',
        });
      } else if (earlier.length < MOST_COMPARED) earlier.push({ part, at });
    }
  };
  for (const part of parts) {
    visit(part, part.slot.fragment);
    for (const [path, includedAt] of part.includes) visit(part, fragments.get(path)?.fragment, includedAt);
  }
}
