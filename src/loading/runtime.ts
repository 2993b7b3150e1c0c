import type { RuntimeName } from '../compiler/model.js';
import type { Session } from './session.js';
import type { Shelf } from './shelves.js';

/** One runtime's rules of loading. Paths are from any folder in which it looks. */
export interface Runtime {
  readonly name: RuntimeName;
  readonly title: string;
  /** A repository that has one of these uses the runtime. */
  readonly signs: readonly string[];
  readonly instructionFiles: readonly string[];
  /** More of those, which the repository's settings name. */
  configuredFiles?(session: Session): readonly string[];
  readonly shelves: readonly Shelf[];
  /** Adds the instructions and rules that the model gets. */
  load(session: Session): void;
  /** Adds the skills, commands and agents from which it may choose. */
  list(session: Session): void;
}
