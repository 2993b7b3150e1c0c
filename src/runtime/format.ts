/** The version of prompt.json that this release writes, and the newest that it reads. */
export const FORMAT_VERSION = 1;

export type FlagValue = boolean | string;

/** A test on run-time flags. */
export type Condition =
  | { readonly flag: string; readonly in: readonly FlagValue[] }
  | { readonly not: Condition }
  | { readonly all: readonly Condition[] }
  | { readonly any: readonly Condition[] };

/** Literal text, and the gaps that values fill. A gap names a key of `placeholders`. */
export type Template = readonly (string | { readonly placeholder: string })[];

export interface PlaceholderDefinition {
  /** Other names under which the value may be given. */
  readonly aliases: readonly string[];
  readonly description?: string;
  readonly default?: string;
  readonly maxTokens?: number;
}

export interface FlagDefinition {
  readonly default: FlagValue;
  readonly values: readonly FlagValue[];
}

export interface SectionDefinition {
  readonly section: string;
  readonly when?: Condition;
  readonly text: Template;
}

export interface ToolDefinition {
  readonly name: string;
  readonly when?: Condition;
  readonly description: Template;
  /** A JSON Schema whose `type` is `object`. */
  readonly schema: { readonly [keyword: string]: unknown };
}

/** A reminder is due when any one of its triggers fires. */
export interface Trigger {
  readonly failedToolCalls?: number;
  readonly repeatedToolCalls?: number;
  readonly tokensOver?: number;
  readonly beforeTool?: readonly string[];
  readonly everyTurns?: number;
}

export interface ReminderDefinition {
  readonly name: string;
  readonly when?: Condition;
  readonly trigger?: Trigger;
  readonly text: Template;
}

/** The content of prompt.json. */
export interface CompiledPrompt {
  readonly version: number;
  readonly name: string;
  readonly description?: string;
  readonly placeholders: { readonly [name: string]: PlaceholderDefinition };
  readonly flags: { readonly [name: string]: FlagDefinition };
  /** Goes between the sections whose conditions hold. */
  readonly separator: string;
  /** Goes after the last of them. With no section, the text is empty. */
  readonly ending: string;
  readonly sections: readonly SectionDefinition[];
  readonly tools: readonly ToolDefinition[];
  readonly reminders: readonly ReminderDefinition[];
}
