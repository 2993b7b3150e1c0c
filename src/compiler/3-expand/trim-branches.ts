import { Refusal } from '../../base/diagnostic.js';
import { MAX_FILLING_CONDITIONS } from '../../base/limits.js';
import type { Span } from '../../base/source-file.js';
import { apply } from '../../runtime/expr/expr.js';
import { all, any, conjunctsOf, flagsIn, not, type When } from '../model/conditions.js';
import type { FlagSpace } from '../model/flag-space.js';
import { blocksIn, type Conditional, hasTags, onlyWhen, withConditions } from '../model/logic.js';
import { type Segment, SourceMap, trimmedText, withoutBlankLines } from '../model/segments.js';
import { variesInLoop } from '../model/subjects.js';

// Which blank lines lie at the edge of a text depends on the branches taken. So white space that may be at an edge is
// given a condition of its own: that there is text beyond it.

const NOT_BLANK = /[^ \t\n]/;

/** Seen from outside a run-time loop, its text may be there whenever the list has items. */
function outsideLoops(when: When): When {
  if (typeof when === 'boolean') return when;
  return all(conjunctsOf(when).filter((part) => !flagsIn(part).some(variesInLoop)));
}

/** When a text has anything but blank lines. */
export function whenFilled(segments: readonly Segment[], space: FlagSpace): When {
  const filled = withConditions(segments).filter(
    ({ segment }) => segment.kind !== 'tag' && NOT_BLANK.test(segment.text),
  );
  if (filled.some(({ when }) => when === true)) return true;
  const needed: When[] = [];
  for (const [when, { origin }] of new Map(filled.map((piece) => [piece.when, piece.segment]))) {
    const outside = outsideLoops(when);
    if (space.satisfy(all([outside, not(any(needed))]))) needed.push(outside);
    if (needed.length > MAX_FILLING_CONDITIONS) {
      throw new Refusal({
        code: 'limit-exceeded',
        at: origin,
        message: `over ${MAX_FILLING_CONDITIONS} conditions decide whether this file has any text`,
        help: 'give it a line that is under no condition, or split it',
      });
    }
  }
  return space.simplify(any(needed));
}

/** Where the blank lines at one edge of a segment's text end or start. */
function cutOf(text: string, edge: 'first' | 'last', keptOfLineEnd: number): number {
  const { start, end } = withoutBlankLines(text);
  if (end > 0) return edge === 'first' ? start : end + keptOfLineEnd;
  if (edge === 'first') return text.lastIndexOf('\n') + 1;
  return text.includes('\n') ? text.indexOf('\n') + keptOfLineEnd : text.length;
}

/**
 * When the first of the pieces after `index` that is there, and that `judge` has a view on, is one that it accepts.
 * What a run-time loop writes is not known, so it is accepted.
 */
export function whenNext(
  pieces: readonly Conditional[],
  index: number,
  space: FlagSpace,
  judge: (text: string) => boolean | undefined,
): When {
  const given = pieces[index]?.when;
  const accepted: When[] = [];
  const refused: When[] = [];
  for (let next = index + 1, piece = pieces[next]; piece; piece = pieces[++next]) {
    const { segment, when, loops } = piece;
    const meetsLoop = loops.length !== pieces[index]?.loops.length || (segment.kind === 'tag' && segment.loop);
    const view = meetsLoop ? true : segment.kind === 'tag' ? undefined : judge(segment.text);
    if (view === undefined) continue;
    const isThere = space.simplify(meetsLoop ? true : when, given);
    if (view) accepted.push(all([isThere, not(any(refused))]));
    else refused.push(isThere);
    if (isThere === true) break;
  }
  return space.simplify(any(accepted), given);
}

/** When a run-time loop is not at its first or its last item. */
function isNotAt(field: 'first' | 'last', loop: string, space: FlagSpace): When {
  const expr = { loop, field };
  return { flag: space.subject(expr, () => [true, false]), in: [false], expr: apply('not', expr) };
}

function trimEdge(
  segments: readonly Segment[],
  edge: 'first' | 'last',
  space: FlagSpace,
  at: Span,
  keepsLineEnd = false,
): Segment[] {
  const inward = <Item>(items: Item[]): Item[] => (edge === 'first' ? items : items.toReversed());
  const fillsLine = (text: string): boolean | undefined => {
    const [near = '', further] = inward(text.split('\n'));
    return NOT_BLANK.test(near) || (further === undefined ? undefined : false);
  };
  const passed: Conditional[] = [];
  let isInside = false;
  const trimmed = inward(withConditions(segments)).map((here, index, pieces): readonly Segment[] => {
    const { segment, when, loops } = here;
    if (isInside || segment.kind === 'tag') return [segment];
    const beyond = any([
      ...passed.map((other) =>
        other.loops.every((loop) => loops.includes(loop)) ? other.when : outsideLoops(other.when),
      ),
      ...loops.map(({ loop }) => isNotAt(edge, loop?.names[0] ?? '', space)),
    ]);
    const isFilled = NOT_BLANK.test(segment.text);
    if (isFilled && passed.at(-1)?.when !== when) {
      passed.push(here);
      isInside = space.simplify(any(passed.filter((other) => !other.loops.length).map((other) => other.when))) === true;
    }
    const map = new SourceMap([segment]);
    const cut = Math.min(segment.text.length, cutOf(segment.text, edge, Number(keepsLineEnd)));
    const [lines = [], rest = []] = inward([map.slice(0, cut), map.slice(cut, segment.text.length)]);
    const keptIf = (kept: When, part: readonly Segment[]): readonly Segment[] =>
      part.length ? onlyWhen(space.simplify(kept, when), part, segment.origin ?? at) : [];
    // Spaces stay if they share a line with text.
    const restKept = isFilled || !rest.length || any([beyond, whenNext(pieces, index, space, fillsLine)]);
    return inward([keptIf(beyond, lines), keptIf(restKept, rest)]).flat();
  });
  return inward(trimmed).flat();
}

/** Like `trimmedText`, for whichever branches are taken. `at` is the origin for tags that have no better one. */
export function trimBranches(segments: readonly Segment[], space: FlagSpace, at: Span): readonly Segment[] {
  if (!hasTags(segments)) return trimmedText(segments).segments;
  return trimEdge(trimEdge(segments, 'first', space, at), 'last', space, at);
}

/** The trimmed text and a line end. Most branches end their own last line, so this needs fewer conditions. */
export function trimmedLines(segments: readonly Segment[], space: FlagSpace, at: Span): readonly Segment[] {
  const lineEnd: Segment = { kind: 'separator', text: '\n' };
  if (!hasTags(segments)) return [...trimmedText(segments).segments, lineEnd];
  return trimEdge([...trimEdge(segments, 'first', space, at), lineEnd], 'last', space, at, true);
}

/** The first line of a trimmed text, whichever branches are taken. */
export function firstLineOf(segments: readonly Segment[], space: FlagSpace, at: Span): readonly Segment[] {
  let hasEnded: When = false;
  const line = withConditions(segments).flatMap(({ segment, when }) => {
    if (segment.kind === 'tag') return segment;
    const kept = space.simplify(not(hasEnded), when);
    const end = segment.text.search(/[ \t]*\n/);
    if (end === -1) return onlyWhen(kept, [segment], at);
    hasEnded = space.simplify(any([hasEnded, outsideLoops(when)]));
    return onlyWhen(kept, new SourceMap([segment]).slice(0, end), at);
  });
  return withoutEmptyBlocks(line);
}

function withoutEmptyBlocks(segments: readonly Segment[]): Segment[] {
  return blocksIn(segments).flatMap((each) => {
    if (!('branches' in each)) return each;
    const inner = each.branches.flatMap(({ tag, body }) => [tag, ...withoutEmptyBlocks(body)]);
    return inner.length > each.branches.length ? [...inner, each.end] : [];
  });
}
