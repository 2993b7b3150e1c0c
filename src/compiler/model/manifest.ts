import type { AgentRules, RuleLevel } from '../../base/problem-list.js';
import type { Located, SourceFile, Span } from '../../base/source-file.js';
import type { Field } from '../../base/yaml/field.js';
import type { FlagValue, PlaceholderDefinition, Trigger } from '../../runtime/format.js';
import type { ValueType } from '../../runtime/value-type.js';
import type { JinjaSettings } from '../language/lex.js';
import type { Advice } from './advice.js';
import type { Requirement, SourceRef } from './fragment.js';
import type { Spelling } from './spellings.js';
import type { TargetTraits } from './target-traits.js';
import type { TokenizerName } from './tokenizer-name.js';

/** Where tags, includes and double braces are live: in prose, or in code too. */
export type Logic = 'prose' | 'everywhere';

export interface Flag {
  readonly default: FlagValue;
  /** Absent for a build-time string that may be anything. */
  readonly values: readonly FlagValue[] | undefined;
  readonly isRuntime: boolean;
}

export interface Placeholder {
  /** The name that all its aliases stand for. */
  readonly name: string;
  readonly aliases: readonly string[];
  readonly description?: string | undefined;
  /** As it prints. */
  readonly default?: string | undefined;
  /** The default as a value of its type. */
  readonly defaultValue?: unknown;
  readonly maxTokens?: number | undefined;
  /** A list of strings, or of records with these fields. */
  readonly list?: PlaceholderDefinition['list'];
  readonly type?: ValueType | undefined;
  readonly optional?: boolean | undefined;
}

export interface Variable extends Located<string> {
  /** If it is a list. Its value is then empty. */
  readonly items?: readonly Field[] | undefined;
  readonly field: Field;
}

export interface Entry {
  readonly path: Located<string>;
  /** Its file, if that is not one of `sources`. */
  readonly ref?: SourceRef;
  readonly requirements: readonly Requirement[];
  readonly isOptional: boolean;
  readonly isInherited: boolean;
  readonly title: Located<string> | undefined;
  readonly headingOffset: number;
  readonly isCacheBreak: boolean;
  readonly placement: { readonly kind: 'before' | 'after' | 'replace'; readonly anchor: Located<string> } | undefined;
}

/** What an agent gives a model beside its system prompt. Its texts are kept in this order. */
export const TEXT_KINDS = ['tool', 'reminder', 'template', 'message'] as const;

export type TextKind = (typeof TEXT_KINDS)[number];

export function ofKind<Item extends { readonly kind: TextKind }>(kind: TextKind, items: readonly Item[]): Item[] {
  return items.filter((item) => item.kind === kind);
}

export interface TextSpec {
  readonly kind: TextKind;
  /** For a message, its role. */
  readonly name: string;
  readonly path: Located<string>;
  /** Whether one agent declares it, and not the top of the manifest. */
  readonly isOwn?: boolean;
  readonly schema?: Located<string> | undefined;
  readonly trigger?: Trigger | undefined;
  readonly budget?: Located<number> | undefined;
}

/** A set of values, for which the build renders the agent. */
export interface CaseSpec {
  readonly name: string;
  readonly at: Span;
  /** A map, or the path of a JSON file. */
  readonly values: Field | undefined;
  readonly flags: readonly Field[];
  /** It is rendered in place of the system prompt and the messages. */
  readonly template: Located<string> | undefined;
}

/** An agent's use of a text. */
export interface Reference {
  readonly kind: TextKind;
  readonly spec: TextSpec;
  readonly name: Located<string>;
  readonly requirements: readonly Requirement[];
}

export interface SectionRule {
  readonly name: string;
  readonly isOptional: boolean;
  readonly at: Span;
}

export interface TargetUse {
  readonly name: string;
  /** Not validated yet: each target has its own schema. */
  readonly options: Field;
}

/** A file as its runtime reads it, which is an agent's first fragment and holds its first target's settings. */
export interface AgentSource {
  readonly path: Located<string>;
  /** Texts that only look like promptc's syntax. */
  readonly literal: readonly string[];
}

/** What a file's path says of it. */
export interface FilePlace {
  /** The target whose runtime reads such a file. */
  readonly target: string | undefined;
  /** The folder of the project that it is for, from `root` and with its slash. */
  readonly home: string;
  /** Without the runtime's folder and suffix. That of a rule or a command keeps its subfolders. */
  readonly name: string;
}

/** A file of the repository that a mirror makes an agent of. */
export interface Mirrored extends FilePlace {
  /** Its name is from `root`. */
  readonly ref: SourceRef;
  /** Their names are from its folder. */
  readonly sideFiles: readonly SourceRef[];
  /** What a runtime is to call it. */
  readonly called: string;
}

export interface Mirror {
  readonly from: readonly Located<string>[];
  /** What all its agents have in common. */
  readonly agent: AgentSpec;
}

/** An agent with its inheritance resolved. */
export interface AgentSpec {
  readonly name: string;
  /** Its entry in the manifest, with all that it inherits. */
  readonly written: Field;
  readonly at: Span;
  readonly isAbstract: boolean;
  readonly description: Located<string> | undefined;
  /** The files that its rules apply to. */
  readonly globs?: Field | undefined;
  readonly source?: AgentSource | undefined;
  readonly mirror?: Mirrored | undefined;
  readonly entries: readonly Entry[];
  readonly omit: readonly Located<string>[];
  readonly vars: ReadonlyMap<string, Variable>;
  /** The manifest's and its own, under each of their names. */
  readonly placeholders: ReadonlyMap<string, Placeholder>;
  /** The names of those that are not built in. */
  readonly declaredPlaceholders: ReadonlySet<string>;
  /** Where the manifest last sets each flag and placeholder for this agent. */
  readonly setAt: ReadonlyMap<string, Span>;
  /** With this agent's values as the defaults. */
  readonly flags: ReadonlyMap<string, Flag>;
  readonly references: readonly Reference[];
  readonly cases: readonly CaseSpec[];
  readonly sections: readonly SectionRule[];
  readonly hasStrictSections: boolean;
  /** By category, and `total`. */
  readonly budgets: ReadonlyMap<string, Located<number>>;
  readonly rules: AgentRules;
  readonly separator: string;
  /** Whether its fragments are Jinja templates, whatever their names. */
  readonly isJinja: boolean;
  readonly trims: boolean;
  readonly spelling: Spelling | undefined;
  readonly targets: readonly TargetUse[];
}

export interface Manifest {
  readonly source: SourceFile;
  readonly written: Field;
  /** Those that it may name. */
  readonly targets: ReadonlyMap<string, TargetTraits>;
  readonly advice: Advice;
  /** False if faulty parts were dropped, so that something may seem absent which is only misspelt. */
  readonly isComplete: boolean;
  /** Empty if `sources` is left to its default. */
  readonly layers: readonly Located<string>[];
  readonly outDir: Located<string> | undefined;
  /** Whether each agent gets a system_prompt.md. */
  readonly hasPromptFiles: boolean;
  readonly lock: 'full' | 'paths';
  readonly root: Located<string> | undefined;
  /** Every var declaration, the agents' too. */
  readonly declaredVars: readonly Located<string>[];
  /** Where each flag and each placeholder is declared, the agents' too. */
  readonly flagNames: readonly Located<string>[];
  readonly placeholderNames: readonly Located<string>[];
  /** Built-in and declared at the top, under each of their names. */
  readonly placeholders: ReadonlyMap<string, Placeholder>;
  readonly declaredPlaceholders: ReadonlySet<string>;
  readonly literal: ReadonlySet<string>;
  readonly logic: Logic;
  readonly jinja: JinjaSettings;
  /** The application's own. */
  readonly filters: readonly Located<string>[];
  readonly rules: ReadonlyMap<string, RuleLevel>;
  readonly tokenizer: TokenizerName;
  /** The runtimes that the repository is used with, if the manifest says. */
  readonly runtimes: readonly string[] | undefined;
  /** The most tokens that a runtime may load at start. */
  readonly contextBudget: Located<number> | undefined;
  /** The tools, reminders and templates that agents can share. */
  readonly texts: readonly TextSpec[];
  readonly mirrors: readonly Mirror[];
  readonly agents: readonly AgentSpec[];
}
