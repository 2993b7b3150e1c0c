import type { Query } from '../base/memo.js';
import { covers, type Span, textOf } from '../base/source-file.js';
import {
  all,
  allSegmentsOf,
  any,
  type Conditional,
  type ExpandedFragment,
  type Fragment,
  nodesOf,
  type Rule,
  type When,
  withConditions,
} from '../compiler/model.js';

const LONG_PARAGRAPH = 120;
const MOST_COMPARED = 16;

const LONG_PARAGRAPHS: Query<Fragment, readonly { readonly words: string; readonly at: Span }[]> = {
  compute({ tree }) {
    const notes = nodesOf(tree, 'note');
    return nodesOf(tree, 'paragraph')
      .filter(({ start, end }) => end - start >= LONG_PARAGRAPH && !covers(notes, start))
      .map((at) => ({ at, words: textOf(at).replaceAll('\n', ' ') }));
  },
};

function holdsStartOf({ source, start }: Span, { segment: { origin } }: Conditional): boolean {
  return origin?.source === source && origin.start <= start && start < origin.end;
}

/** One file that repeats itself further on mostly means to: a template for each step, an example before and after. */
function isRestated(first: Span, copy: Span): boolean {
  return first.source === copy.source && /\p{L}/u.test(copy.source.text.slice(first.end, copy.start));
}

const ADVICE =
  'Read the code and its tests before you change anything,\nand say plainly what you changed, what you did not change, and why not.\n';

export const textDuplicate: Rule<'text-duplicate'> = {
  code: 'text-duplicate',
  severity: 'warning',
  summary: 'A paragraph of 120 characters or more is in one prompt twice.',
  reason:
    'A copy costs tokens, and the two drift apart. Shorter paragraphs are often repeated on purpose, and ' +
    'copies that exclude each other do not count. Nor do copies in one file with other text between them.',
  bad: [{ text: `${ADVICE}\n${ADVICE}` }],
  good: [{ text: 'Be brief.\n\nBe brief.\n' }],
  checkAgent({ fragments, space }, { ask }, report) {
    const seen = new Map<string, { readonly when: When; readonly at: Span }[]>();
    const visit = (fragment: ExpandedFragment, parsed: Fragment, includedAt?: Span): void => {
      const { listed } = fragment;
      const pieces = parsed.hasTags || fragment.template ? withConditions(allSegmentsOf(fragment)) : undefined;
      for (const { words, at } of ask(LONG_PARAGRAPHS, parsed)) {
        const when = pieces
          ? all([fragment.when, any(pieces.flatMap((piece) => (holdsStartOf(at, piece) ? [piece.when] : [])))])
          : fragment.when;
        if (when === false) continue;
        const earlier = seen.get(words);
        if (!earlier) {
          seen.set(words, [{ when, at }]);
          continue;
        }
        const first = earlier.find((other) => !isRestated(other.at, at) && space.satisfy(all([other.when, when])));
        if (!first) {
          if (earlier.length < MOST_COMPARED) earlier.push({ when, at });
          continue;
        }
        const isSameFile = first.at === at;
        report({
          at: isSameFile ? (includedAt ?? listed.entry.path.at) : at,
          message: isSameFile
            ? 'this puts a paragraph into the prompt a second time'
            : 'this paragraph is already in the prompt',
          related: [{ at: first.at, message: 'it is here too' }],
          help: 'keep one copy',
        });
      }
    };
    for (const fragment of fragments) {
      visit(fragment, fragment.listed.parsed);
      for (const [included, includedAt] of fragment.includes) visit(fragment, included, includedAt);
    }
  },
};
