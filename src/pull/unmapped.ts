import { Refusal } from '../base/diagnostic.js';
import { lineAt, type SourceFile, type Span } from '../base/source-file.js';
import type { Segment } from '../compiler/model.js';

export interface Reason {
  /** It follows "this edit", as in "changes the value of `X`". */
  readonly cause: string;
  /** The place to edit instead. */
  readonly place?: Span | undefined;
  readonly help?: string;
}

export function unmapped(at: Span | string, { cause, place, help }: Reason): Refusal {
  const instead = `make the edit in ${place?.source.path ?? 'the sources'}, undo it here, and pull again`;
  return new Refusal({
    code: 'edit-unmapped',
    at,
    message: `this edit ${cause}`,
    related: place && [{ at: place, message: 'this is the place to edit' }],
    help: help ?? instead,
  });
}

/** Why text that is no slice of a source cannot be edited in an output. */
export function reasonFor(segment: Segment): Reason {
  const place = segment.origin;
  if (segment.kind === 'var') return { cause: `changes the value of \`${segment.name}\``, place: segment.definedAt };
  if (segment.kind === 'placeholder') return { cause: `changes the placeholder \`${segment.name}\``, place };
  return { cause: 'changes text that promptc generates', place };
}

/** The line of a file that an offset of `text` stands for. `text` is part of the file, decoded or merged. */
export function lineLike(file: SourceFile, text: string, offset: number): Span {
  const { start, end } = lineAt({ path: '', text }, offset);
  const line = text.slice(start, end);
  const withContext = file.text.indexOf(text.slice(0, end));
  if (withContext !== -1) return lineAt(file, withContext + start);
  return lineAt(file, line ? Math.max(0, file.text.indexOf(line)) : Math.min(offset, file.text.length));
}
