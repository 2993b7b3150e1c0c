import type { Span } from '../../base/source-file.js';
import type { SourceRef } from '../../compiler/model.js';
import type { ValueType } from '../../runtime/value-type.js';

/**
 * A `value` is a var or a placeholder: they share their names, and one agent may fill in what another leaves open.
 * A `choice` is one of a flag's values, and an `item` is a name that a loop or a `set` gives. A `call` is a
 * filter, a method or a test, under the name of its operation, such as `|trim`.
 */
export type Kind =
  | 'value'
  | 'field'
  | 'item'
  | 'call'
  | 'tag'
  | 'flag'
  | 'choice'
  | 'tool'
  | 'reminder'
  | 'template'
  | 'agent'
  | 'target'
  | 'section'
  | 'file';

export interface Name {
  readonly kind: Kind;
  /** For a file, its real path. */
  readonly name: string;
  /** What the name is unique in: the path to a field, a choice's flag, or the block of an item or a tag. */
  readonly owner?: string | undefined;
  /** For a placeholder that only agents declare, and its fields: the agents that share it. See `groupOf`. */
  readonly group?: string | undefined;
}

/** One place where a name is declared or used. */
export interface Mention extends Name {
  /** Only the name, without quotes or braces. */
  readonly at: Span;
  readonly isDeclaration?: boolean | undefined;
  /** Of a field or an item, where a text uses it. */
  readonly type?: ValueType | undefined;
  /** In YAML and without quotes, so that new text may need them. */
  readonly isPlainYaml?: boolean;
  readonly file?: {
    readonly ref: SourceRef;
    readonly isByGlob?: boolean;
    /** For an include: the name of the file that holds it. */
    readonly from?: string;
  };
}

export type AddMention = (mention: Mention) => void;

export function isSameName(a: Name, b: Name): boolean {
  return a.kind === b.kind && a.name === b.name && a.owner === b.owner && a.group === b.group;
}

/** Where `name` stands in a span, or else the whole span. */
export function spanOfName(name: string, at: Span): Span {
  const index = at.source.text.slice(at.start, at.end).indexOf(name);
  return index === -1 ? at : { source: at.source, start: at.start + index, end: at.start + index + name.length };
}
