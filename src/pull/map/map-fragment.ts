import { codeTest } from '../../base/markdown/code.js';
import { outlineOf } from '../../base/markdown/outline.js';
import { lineStartAt, type Range, type Span, textOf } from '../../base/source-file.js';
import type { Change, TextEdit } from '../../base/text-edit.js';
import { type MappedText, mappedText, type Segment, SourceMap } from '../../compiler/model.js';
import { changesBetween } from '../changes.js';
import { type Reason, reasonFor } from '../unmapped.js';
import { type AgentSources, pointAt } from './agent-sources.js';
import { followsEscape, hasMargin, type Insertion, placeInsertion } from './insertion.js';

interface FragmentMapping {
  readonly sources: AgentSources;
  readonly prefersOutside: boolean;
  /** Throws. The offset is in the fragment's new text. */
  refuse(offset: number, reason: Reason): never;
}

/** With fewer of its own words rewritten around a value, the edit is taken to be one of that value. */
const WORDS_OF_A_REWRITE = 3;

/** Turns the new text of one fragment of an output into edits of the sources that it came from. */
class FragmentMapper {
  readonly #old: MappedText;
  readonly #new: string;
  readonly #map: SourceMap;
  readonly #mapping: FragmentMapping;

  constructor(old: MappedText, text: string, mapping: FragmentMapping) {
    this.#old = old;
    this.#new = text;
    this.#map = new SourceMap(old.segments);
    this.#mapping = mapping;
  }

  #characterAt(offset: number): Segment | undefined {
    return offset < 0 || offset >= this.#old.text.length ? undefined : this.#map.slice(offset, offset + 1)[0];
  }

  /** The segment that an offset is strictly inside, unless that is a slice of a source. */
  #fixedAround(offset: number): Segment | undefined {
    const index = this.#map.indexAt(offset);
    const segment = this.#old.segments[index];
    const isInside = offset > 0 && offset < this.#old.text.length && this.#map.indexAt(offset - 1) === index;
    return isInside && segment?.kind !== 'text' && !this.#isMargin(segment) ? segment : undefined;
  }

  /** What an indented include puts in front of a line. It comes and goes with the line. */
  #isMargin(segment: Segment | undefined): boolean {
    return segment?.kind === 'generated' && /^[ \t>]+$/.test(textOf(segment.origin));
  }

  #checkRemovable(segment: Segment, segments: readonly Segment[], change: Change): void {
    const { sources, refuse } = this.#mapping;
    if (segment.kind === 'tag' || segment.kind === 'expression')
      refuse(change.newStart, { cause: 'goes across a tag', place: segment.origin });
    if (!sources.fragmentAt(segment.origin)) refuse(change.newStart, reasonFor(segment));
    if (segment.kind === 'text' || !change.text.trim()) return;
    if (segment.kind === 'generated' && /^#+$/.test(textOf(segment.origin))) return;
    const ownWords = segments.flatMap(({ kind, text }) => (kind === 'text' && text.match(/[\p{L}\p{N}]+/gu)) || []);
    if (ownWords.length < WORDS_OF_A_REWRITE) refuse(change.newStart, reasonFor(segment));
  }

  /** Two segments of one edit may have a note between them in the source, but no tag. */
  #checkNoTagBetween(first: Segment, second: Segment, change: Change): void {
    const { sources, refuse } = this.#mapping;
    const placesOf = ({ origin, includedAt = [] }: Segment): Span[] => (origin ? [origin, ...includedAt] : []);
    for (const a of placesOf(first)) {
      const b = placesOf(second).find(({ source }) => source.path === a.source.path);
      const isRepeated = b && b.start < a.start;
      const tag = b && sources.tagIn({ ...a, start: a.end, end: isRepeated ? a.source.text.length : b.start });
      if (tag) refuse(change.newStart, { cause: 'goes across a tag', place: tag });
    }
  }

  /** An include whose text is all removed goes itself, and its file is left as it is. */
  #removalOf(segment: Segment & { readonly origin: Span }, { start, end }: Range, previous: Segment | undefined): Span {
    const site = segment.includedAt?.findLast((each) =>
      this.#map.rangesOf(each).every((range) => range.start >= start && range.end <= end),
    );
    const isEscaped = segment.kind === 'text' && followsEscape(segment.origin, previous);
    return site ?? { ...segment.origin, start: segment.origin.start - Number(isEscaped) };
  }

  /** Takes out of new text what the build will add to it: the margin of an include, and deeper heading marks. */
  #asTyped({ at, includedAt, text }: Insertion, change: Change): string {
    const { sources } = this.#mapping;
    const margin = sources.marginOf(includedAt);
    const offset = sources.headingOffsetOf(at, includedAt);
    const isCode = offset ? codeTest(this.#new, outlineOf(this.#new)) : () => true;
    const startsLine = lineStartAt(this.#new, change.newStart) === change.newStart;
    let start = change.newStart;
    const lines = text.split('\n').map((line, index) => {
      const isInCode = isCode(start);
      start += line.length + 1;
      if (index === 0 && !startsLine) return line;
      const bare = line.startsWith(margin) ? line.slice(margin.length) : line === margin.trimEnd() ? '' : line;
      const unshifted = (marks: string): string => '#'.repeat(Math.max(1, marks.length - offset));
      return isInCode ? bare : bare.replace(/^#{1,6}(?= |$)/, unshifted);
    });
    return lines.join('\n');
  }

  #editsFor(change: Change): TextEdit[] {
    const { sources, prefersOutside, refuse } = this.#mapping;
    const { start, end, text, newStart } = change;
    const cut = this.#fixedAround(start) ?? this.#fixedAround(end);
    if (cut) refuse(newStart, cut.kind === 'tag' ? { cause: 'changes a tag', place: cut.origin } : reasonFor(cut));
    const segments = this.#map.slice(start, end).filter((segment) => !this.#isMargin(segment));
    const removals = segments.flatMap((segment, index) => {
      const before = segments[index - 1];
      this.#checkRemovable(segment, segments, change);
      if (before) this.#checkNoTagBetween(before, segment, change);
      return segment.origin ? this.#removalOf(segment, change, before ?? this.#characterAt(start - 1)) : [];
    });
    const edits = removals.filter((at, index) => at !== removals[index - 1]).map((at) => ({ at, text: '' }));
    if (!text) return edits;

    const [first] = edits;
    const sites = segments[0]?.includedAt ?? [];
    const insertion = first
      ? { at: pointAt(first.at, first.at.start), includedAt: sites.slice(sites.indexOf(first.at) + 1), text }
      : placeInsertion(text, this.#neighboursOf(change), sources, prefersOutside);
    if (!insertion) {
      const neighbour = this.#characterAt(start) ?? this.#characterAt(start - 1);
      return refuse(newStart, neighbour ? reasonFor(neighbour) : { cause: 'has no fragment to go to' });
    }
    const typed = this.#asTyped(insertion, change);
    return [{ at: first?.at ?? insertion.at, text: typed }, ...edits.slice(1)];
  }

  #neighboursOf({ start, end }: Range): { previous: Segment | undefined; next: Segment | undefined } {
    let [before, after] = [start - 1, end];
    while (this.#isMargin(this.#characterAt(before))) before--;
    while (this.#isMargin(this.#characterAt(after))) after++;
    return { previous: this.#characterAt(before), next: this.#characterAt(after) };
  }

  /** Lines that are added below an indented include, and indented like it, are added to the end of its last line. */
  #continuesInclude({ start, end, text }: Change): boolean {
    if (start !== end || this.#old.text[start - 1] !== '\n' || !text.endsWith('\n')) return false;
    const [last = [], lineEnd = []] = [start - 2, start - 1].map((offset) => this.#characterAt(offset)?.includedAt);
    return last.length > lineEnd.length && hasMargin(text, this.#mapping.sources.marginOf(last));
  }

  edits(): TextEdit[] {
    const old = this.#old.text;
    // With a last line break, a line that is added at the end leaves the one before it unchanged.
    const changes = changesBetween(`${old}\n`, `${this.#new}\n`).map((change) => {
      const { start, end, text, newStart } = change;
      if (end <= old.length && !this.#continuesInclude(change)) return change;
      if (!start) return { ...change, end: old.length, text: text.slice(0, -1) };
      return { start: start - 1, end: end - 1, text: `\n${text}`.slice(0, -1), newStart: newStart - 1 };
    });
    return changes.flatMap((change) => this.#editsFor(change));
  }
}

export function mapFragment(old: MappedText, text: string, mapping: FragmentMapping): TextEdit[] {
  if (text === old.text) return [];
  // A title goes with its fragment, so it needs no edit of its own.
  const isTitle = ({ origin }: Segment): boolean => !mapping.sources.fragmentAt(origin);
  const segments = text ? old.segments : old.segments.filter((segment) => segment.kind === 'tag' || !isTitle(segment));
  return new FragmentMapper(mappedText(segments), text, mapping).edits();
}
