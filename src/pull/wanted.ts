import { Refusal } from '../base/diagnostic.js';
import type { SourceFile } from '../base/source-file.js';
import type { BuiltAgent, Output } from '../compiler/model.js';
import type { Wanted } from './map/map-output.js';
import { merge } from './merge.js';
import { shown } from './prove.js';
import { lineLike } from './unmapped.js';

export interface EditedOutput {
  readonly built: BuiltAgent;
  readonly output: Output;
  readonly file: SourceFile;
  /** The file's text, or that of its managed block. */
  readonly edited: string;
  /** The same as the last build wrote it. */
  readonly base: string;
}

/** Merges an output's edits with what its sources gained since the last build. */
export function wantedOf({ built, output, file, edited, base }: EditedOutput): Wanted {
  const merged = merge(edited, base, output.content);
  if ('text' in merged) return { built, output, file, text: merged.text };
  const { conflict } = merged;
  throw new Refusal({
    code: 'edit-conflict',
    at: lineLike(file, edited, Math.max(0, edited.indexOf(conflict.edited))),
    message: `this text was edited in the sources too since the last build, and they now give ${shown(conflict.current)}`,
    help: 'make the two edits the same, or undo one of them, and pull again',
  });
}
