import type { BuiltAgent, Output } from '../../compiler/model.js';

/** The text that a build last left in a file. */
export interface KnownBase {
  readonly text: string;
  /** Says whether the text is a whole file, a managed block or a side file's bytes. */
  readonly output: Output;
  /** The commit that holds it, or that was checked out when it was written. */
  readonly commit?: string | undefined;
  /** If it came from git: the agent as that commit's sources give it. */
  readonly built?: BuiltAgent | undefined;
}

/** Why nothing shows whether a file was edited, and what to do about that. */
export interface UnknownBase {
  readonly cause: string;
  readonly help: string;
}

export type Base = KnownBase | UnknownBase;

/** A file, or a block of one. */
export interface Place extends Pick<Output, 'path' | 'realPath'> {
  readonly managed?: Output['managed'] | string | true;
}

/** What a plan asks about the past. Each answer may run git, so it asks last. */
export interface FileHistory {
  /** `today` is absent for a left-over. */
  baseOf(place: Place, file: Buffer | undefined, today?: Output): Base;
  isTracked(realPath: string): boolean;
  isUnmerged(realPath: string): boolean;
}
