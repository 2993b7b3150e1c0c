import type { Expr } from './expr/expr.js';
import type { ValueType } from './value-type.js';

/** The format that a build writes. older-formats.ts reads the others. */
export const FORMAT_VERSION = 3;

/** How deep branches and loops may nest. An `else` is one level down, so each `elif` counts. */
export const MAX_NESTING = 100;
/** What all the loops of one call may do together. */
export const MAX_LOOP_ITERATIONS = 200_000;
export const MAX_LOOP_OUTPUT = 16 * 1024 * 1024;

export type FlagValue = boolean | string;

interface Printing {
  /** The XML elements around it, whose closing tags its value may not hold. */
  readonly within?: readonly string[];
}

/** Prints a key of `placeholders`. */
export interface Gap extends Printing {
  readonly placeholder: string;
}

export interface Print extends Printing {
  readonly print: Expr;
  /** The placeholder that its text comes from. */
  readonly of?: string;
  readonly maxTokens?: number;
}

/** Tests see values before they are cut. */
export interface Branch {
  readonly when: Expr;
  readonly text: Template;
  readonly else?: Template;
}

export interface Loop {
  /** The name of the item, or of each of its parts. */
  readonly for: readonly string[];
  readonly in: Expr;
  /** The placeholder whose `maxTokens` bounds the loop's text. */
  readonly of?: string;
  readonly text: Template;
}

/** Literal text, something that is printed, or logic. */
export type TemplateNode = string | Gap | Print | Branch | Loop;
export type Template = readonly TemplateNode[];

export interface FieldDefinition {
  readonly name: string;
  readonly optional?: boolean;
}

export interface PlaceholderDefinition {
  /** Other names under which the value may be given. */
  readonly aliases: readonly string[];
  readonly description?: string;
  /** A string, unless there is a `type`. */
  readonly default?: unknown;
  /** Bounds each text that is printed from the value, and each loop over it. */
  readonly maxTokens?: number;
  /** A list of strings, or of records with these fields. */
  readonly list?: true | readonly FieldDefinition[];
  /** With neither this nor `list`, the value is a string that is needed only where it is printed. */
  readonly type?: ValueType;
  /** Whether a value with a `type` may be absent or null. */
  readonly optional?: boolean;
}

export interface FlagDefinition {
  readonly default: FlagValue;
  /** A string may be a glob, with `*` and `?`. */
  readonly values: readonly FlagValue[];
}

/** What all of a prompt's texts have in common. */
export interface Entry {
  readonly when?: Expr;
  /** Removes the outer blank lines once the logic is resolved, before values go in. */
  readonly trim?: boolean;
}

export interface SectionDefinition extends Entry {
  readonly section: string;
  /** Goes in front of the text, unless that is blank. Then neither is written. */
  readonly title?: Template;
  /** Whether it takes the title of the section before it, if that one wrote nothing. */
  readonly sharesTitle?: boolean;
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

export type Role = 'user' | 'assistant';

export interface MessageDefinition extends Entry {
  readonly role: Role;
  readonly text: Template;
}

/** The content of prompt.json. */
export interface CompiledPrompt {
  readonly version: number;
  readonly name: string;
  readonly description?: string;
  readonly placeholders: { readonly [name: string]: PlaceholderDefinition };
  readonly flags: { readonly [name: string]: FlagDefinition };
  /** The application's own filters that it uses. Absent when there are none. */
  readonly filters?: readonly string[];
  /** Goes between the sections whose conditions hold. */
  readonly separator: string;
  /** Goes after the last of them. With no section, the text is empty. */
  readonly ending: string;
  readonly sections: readonly SectionDefinition[];
  readonly tools: readonly ToolDefinition[];
  readonly reminders: readonly ReminderDefinition[];
  /** Absent when there are none. */
  readonly templates?: readonly TemplateDefinition[];
  /** Absent when there are none. */
  readonly messages?: readonly MessageDefinition[];
}
