/** The format that a build writes. Each older one is a part of it, so the runtime reads those as they are. */
export const FORMAT_VERSION = 2;

/** How deep branches and loops may nest. An `else` is one level down, so each `elif` counts. */
export const MAX_NESTING = 100;
/** What all the loops of one call may do together. */
export const MAX_LOOP_ITERATIONS = 200_000;
export const MAX_LOOP_OUTPUT = 16 * 1024 * 1024;

export type FlagValue = boolean | string;

/** Compares declared values, so `in` may hold a glob. */
export interface FlagTest {
  readonly flag: string;
  readonly in: readonly FlagValue[];
}

/** Names a key of `placeholders`. */
export interface PlaceholderReference {
  readonly placeholder: string;
}

/** The current item of the enclosing loop that has this name, or one of its fields. */
export interface ItemReference {
  readonly item: string;
  readonly field?: string;
}

/**
 * In `in`, null stands for a value that is not given and has no default. An empty list equals '', and a record or a
 * list with items equals nothing. Tests see values before truncation.
 */
export type ValueTest =
  | ((PlaceholderReference | ItemReference) & { readonly in: readonly (string | null)[] })
  | { readonly list: string; readonly has: string }
  | { readonly loop: string; readonly is: 'first' | 'last' };

export type Combination<Test> =
  | Test
  | { readonly not: Combination<Test> }
  | { readonly all: readonly Combination<Test>[] }
  | { readonly any: readonly Combination<Test>[] };

export type FlagCondition = Combination<FlagTest>;
export type Condition = Combination<FlagTest | ValueTest>;

export interface Branch {
  readonly when: Condition;
  readonly text: Template;
  readonly else?: Template;
}

export interface Loop {
  /** The name of the item. */
  readonly for: string;
  /** A key of `placeholders` that is a list. */
  readonly in: string;
  readonly text: Template;
}

/** Literal text, a gap that a value fills, or logic. */
export type TemplateNode = string | PlaceholderReference | ItemReference | Branch | Loop;
export type Template = readonly TemplateNode[];

export interface FieldDefinition {
  readonly name: string;
  readonly optional?: boolean;
}

export interface PlaceholderDefinition {
  /** Other names under which the value may be given. */
  readonly aliases: readonly string[];
  readonly description?: string;
  readonly default?: string;
  /** For a list, this bounds the text of each loop over it. */
  readonly maxTokens?: number;
  /** A list of strings, or of records with these fields. */
  readonly list?: true | readonly FieldDefinition[];
}

export interface FlagDefinition {
  readonly default: FlagValue;
  /** A string may be a glob, with `*` and `?`. */
  readonly values: readonly FlagValue[];
}

/** What sections, tools, reminders and templates have in common. */
export interface Entry {
  readonly when?: Condition;
  /** Removes the outer blank lines once the logic is resolved, before values go in. */
  readonly trim?: boolean;
}

export interface SectionDefinition extends Entry {
  readonly section: string;
  readonly text: Template;
  /** Ends the cacheable prefix after this section. */
  readonly cacheBreak?: boolean;
}

export interface ToolDefinition extends Entry {
  readonly name: string;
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

export interface ReminderDefinition extends Entry {
  readonly name: string;
  readonly trigger?: Trigger;
  readonly text: Template;
}

export interface TemplateDefinition extends Entry {
  readonly name: string;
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
  /** Absent when there are none. */
  readonly templates?: readonly TemplateDefinition[];
}
