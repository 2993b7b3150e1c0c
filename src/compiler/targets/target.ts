import type { Report } from '../../source/diagnostic.js';
import type { Prompt } from '../fold/fold.js';
import type { Part } from '../fold/parts.js';
import type { AgentSpec, Placeholder } from '../manifest/model.js';
import type { Attachment } from '../tools/attach.js';
import type { Field } from '../yaml/field.js';
import type { Options } from './options.js';

export interface TargetContext {
  readonly agent: AgentSpec;
  /** Validated. */
  readonly options: Field;
  /** The main file, from the manifest's folder. */
  readonly path: string;
  /** With default flags, and placeholders already in the runtime's own spelling. */
  readonly prompt: Prompt;
  readonly parts: readonly Part[];
  readonly tools: readonly Attachment[];
  readonly reminders: readonly Attachment[];
  readonly report: Report;
}

/** How to write for one runtime. */
export interface Target {
  readonly options: Options;
  /** The main file, from `root`. */
  defaultPath(agent: string): string;
  /** Extensions of the files that go beside the main one, under the same name. */
  readonly companions?: readonly string[];
  /** The runtime's own way to write a placeholder, if it has one. */
  variable?(placeholder: Placeholder, options: Field): string | undefined;
  /** Keeps run-time flags and placeholders open, and lives in `outDir`. */
  readonly isRenderedLater?: boolean;
  readonly runsJinja?: boolean;
  /** The main file's content, then each companion's. */
  write(context: TargetContext): readonly string[];
}
