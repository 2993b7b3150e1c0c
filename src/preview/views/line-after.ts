import type { Span } from '../../base/source-file.js';
import type { MappedText, Segment } from '../../compiler/model.js';

type Written = Pick<Segment, 'includedAt'> & { readonly origin?: Span | undefined };

/** From the listed file, down through each include, to the text itself. */
function routeTo({ origin, includedAt = [] }: Written): Span[] {
  return origin ? [...includedAt.toReversed(), origin] : [];
}

function isAfter(route: readonly Span[], other: readonly Span[]): boolean {
  const level = route.findIndex(({ start }, index) => start !== other[index]?.start);
  const [here, there] = [route[level], other[level]];
  // A title or a tool's summary comes from another file without being included.
  return here !== undefined && here.source.path === there?.source.path && here.start > there.start;
}

/** The index of the fragment's line in which the text after a tag starts. If there is none, that of the line after its last. */
export function lineAfter(tag: Written, { segments, text }: MappedText): number {
  const route = routeTo(tag);
  let line = 0;
  for (const segment of segments) {
    if (isAfter(routeTo(segment), route)) return line;
    line += segment.text.split('\n').length - 1;
  }
  return text.endsWith('\n') ? line : line + 1;
}
