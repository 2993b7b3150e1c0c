import type { Span } from '../../base/source-file.js';
import type { Segment } from '../../compiler/model.js';
import { type AgentSources, pointAt } from './agent-sources.js';

/** New text, and the place in a source that it goes to. */
export interface Insertion {
  readonly at: Span;
  readonly includedAt: readonly Span[];
  readonly text: string;
}

/** The character on each side of a place in an output, with its origin. */
interface Neighbours {
  readonly previous: Segment | undefined;
  readonly next: Segment | undefined;
}

/** Whether a backslash that the output leaves out stands before this text. */
export function followsEscape({ source, start }: Span, previous: Segment | undefined): boolean {
  const isWritten = previous?.origin?.source.path === source.path && previous.origin.end === start;
  return source.text[start - 1] === '\\' && /[{<$]/.test(source.text.charAt(start)) && !isWritten;
}

export function hasMargin(text: string, margin: string): boolean {
  return margin !== '' && text.split('\n').every((line) => !line || line.startsWith(margin.trimEnd() || margin));
}

/** A paragraph added after a fragment goes after the include or the branch that the fragment ends with. */
function afterFragment(last: Segment, origin: Span, text: string, sources: AgentSources): Insertion {
  const place = last.includedAt?.at(-1) ?? origin;
  const end = sources.blocksAround(place)[0]?.end ?? place.end;
  const typed = place.source.text;
  // A tag on a line of its own has the line break of the text before it in front of it.
  const isAfterLine = end > place.end && typed[place.end] === '\n';
  const ending = typed[end - 1] === '\n' ? '\n' : '';
  const moved = ending ? `${text.slice(1)}\n` : `${text}\n`;
  return { at: pointAt(place, end), includedAt: [], text: isAfterLine ? moved : text };
}

/**
 * Chooses the side that new text belongs to. Words stay with the line that they were added to. With `prefersOutside`,
 * whole lines go outside an include or a branch, where they reach no other agent and hold in every case.
 */
export function placeInsertion(
  text: string,
  { previous, next }: Neighbours,
  sources: AgentSources,
  prefersOutside: boolean,
): Insertion | undefined {
  const isEditable = (segment: Segment | undefined): segment is Segment & { readonly origin: Span } =>
    sources.fragmentAt(segment?.origin) !== undefined && segment?.kind !== 'generated';
  const after = isEditable(previous) && {
    at: pointAt(previous.origin, previous.origin.end),
    includedAt: previous.includedAt ?? [],
    text,
  };
  // The marks of a shifted heading are generated, but a line may go in front of them.
  const isBeforeHeading = next?.text === '#' && sources.fragmentAt(next.origin) !== undefined;
  const before = next?.origin &&
    (isEditable(next) || isBeforeHeading) && {
      at: pointAt(next.origin, next.origin.start - Number(followsEscape(next.origin, previous))),
      includedAt: next.includedAt ?? [],
      text,
    };
  const startsParagraph = text.startsWith('\n\n');
  if (!next && isEditable(previous) && startsParagraph && prefersOutside)
    return afterFragment(previous, previous.origin, text, sources);
  if (!after || !before || !previous || !next) return after || before || undefined;
  const startsLine = previous.text === '\n';
  if (startsLine && !text.endsWith('\n')) return before;
  const isWholeLines = startsLine || (startsParagraph && next.text === '\n');
  // Lines that are indented like an include continue it.
  const margin = sources.marginOf(after.includedAt);
  const leaves = margin ? !hasMargin(text, margin) : prefersOutside;
  return isWholeLines && leaves && sources.depthOf(next) < sources.depthOf(previous) ? before : after;
}
