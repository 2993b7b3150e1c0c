import { lineEndAt } from '../source-file.js';
import type { Field } from './field.js';

/** A field and every value inside it. */
export function valuesIn(field: Field): Field[] {
  return [field, ...(field.node.kind === 'list' ? field.items : field.entries).flatMap(valuesIn)];
}

/** To YAML, `Fixes #12` ends before the `#`, though its author meant all of it. This gives the part that is cut. */
export function cutByComment({ node, at: { source, start, end } }: Field): string {
  const isPlain = node.kind === 'scalar' && !/["'|>]/.test(source.text.charAt(start));
  const rest = isPlain ? source.text.slice(end, lineEndAt(source.text, end)) : '';
  return /^[ \t]*#\S/.test(rest) ? rest : '';
}
