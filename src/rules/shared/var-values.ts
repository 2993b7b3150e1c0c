import { type Range, type Span, textOf } from '../../base/source-file.js';
import { allSegmentsOf, type BuiltAgent, type Segment, textsOf } from '../../compiler/model.js';

type VarSegment = Extract<Segment, { kind: 'var' }>;

/** Each value that a var puts into the agent's texts, once. */
export function varValuesOf(built: BuiltAgent): VarSegment[] {
  const used = textsOf(built).flatMap((text) => allSegmentsOf(text).filter((segment) => segment.kind === 'var'));
  return [...new Map(used.map((segment) => [segment.definedAt.start, segment])).values()];
}

/** A range of a value in the manifest, or all of the value where YAML spells that range in another way. */
export function spanInValue({ text, definedAt }: VarSegment, { start, end }: Range): Span {
  const found = text.slice(start, end);
  const earlier = text.slice(0, start).split(found).length;
  const parts = textOf(definedAt).split(found);
  if (parts.length !== text.split(found).length) return definedAt;
  const from = definedAt.start + parts.slice(0, earlier).join(found).length;
  return { source: definedAt.source, start: from, end: from + found.length };
}
