import type { Located } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';

/** Something that a setting names, and where the runtime looks for it. Paths are from the manifest's folder. */
export interface SettingReference {
  readonly kind: 'file' | 'skill' | 'agent';
  readonly name: Located<string>;
  /** It exists if one of these does. An agent is also looked for by its `name`, beside the file that names it. */
  readonly paths: readonly string[];
}

/** What a target says of its runtime, so that no rule knows a runtime by name. */
export interface RuntimeFacts {
  /** The options that hold rules by pattern, of which the last match wins. */
  readonly orderedRules?: readonly string[];
  /** Whether the runtime calls an agent by its `name` setting, so that two in one folder cannot share it. */
  readonly callsByName?: boolean;
  /** Whether an agent with these options is complete with no prompt. */
  needsNoText?(options: Field): boolean;
  /** The runtime's own tools that these options take away, each at the setting that does. */
  missingTools?(options: Field): readonly Located<string>[];
  /** `folder` holds the target's main file. */
  references?(options: Field, folder: string): readonly SettingReference[];
}

export const RUNTIME_NAMES = [
  'claude-code',
  'codex',
  'gemini-cli',
  'cursor',
  'copilot',
  'opencode',
  'kimi-cli',
  'kimi-code',
] as const;

export type RuntimeName = (typeof RUNTIME_NAMES)[number];
