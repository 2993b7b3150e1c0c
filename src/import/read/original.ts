import type { SourceFile, Span } from '../../base/source-file.js';
import type { ReadableTarget } from '../../targets/detect.js';
import type { Data, Definition } from '../../targets/shared/reading.js';

/** The text that becomes one fragment. */
export interface Section {
  readonly name: string;
  readonly extension: string;
  readonly text: string;
  readonly at: Span;
}

/** A prompt, and the sections that give it back when they are joined with these settings. */
export interface Body {
  readonly text: string;
  readonly sections: readonly Section[];
  readonly separator: string;
  readonly trims: boolean;
}

/** What an original is to the runtime that it belongs to. */
export interface Runtime {
  readonly target: string;
  readonly reading: ReadableTarget;
  /** The name that the runtime knows the agent by, for the targets that write one. */
  readonly name?: string | undefined;
  readonly options: Data;
  /** Whether the file is in a place where its runtime looks for it. */
  readonly isInPlace: boolean;
  /** Where it goes otherwise, from `root`. */
  readonly usualPath: string;
}

/** An existing prompt, as read. It becomes one agent. */
export interface Original {
  /** Absolute. A folder, for section files without a template. */
  readonly file: string;
  /** From the manifest's folder. */
  readonly path: string;
  readonly name: string;
  readonly description?: string | undefined;
  readonly body: Body;
  readonly runtime?: Runtime | undefined;
  /** Present if its file is not Markdown, and was read by the runtime's own reader. */
  readonly definition?: Definition;
}

export interface Skipped {
  readonly path: string;
  readonly reason: string;
}

export function spanFrom(source: SourceFile, start: number): Span {
  return { source, start, end: source.text.length };
}
