import type { Scalar } from '../../runtime/expr/expr.js';
import type { ValueType } from '../../runtime/value-type.js';
import type { Kind } from './types.js';

export interface Parameter {
  readonly name: string;
  /** Absent if any value will do. */
  readonly kinds?: readonly Kind[] | undefined;
  /** Absent if it must be given. */
  readonly default?: Scalar;
}

/** What the checker, the editor and the manual know of a filter, a method or a test. */
export interface Signature {
  readonly summary: string;
  /** An expression, and what it prints. The tests hold Jinja2 and both runtimes to it. */
  readonly example: readonly [expression: string, text: string];
  /** What it applies to. Absent if any value will do. */
  readonly input?: readonly Kind[];
  readonly parameters?: readonly Parameter[];
  /** Whether more arguments may follow. */
  readonly isVariadic?: boolean;
  /** `item` is the type of the input's items, or of the field that an `attribute` names. */
  readonly result: ValueType | ((input: ValueType, item: ValueType) => ValueType);
  /** Python gives no list here. A `view` does not print as one, and a `generator` has no length or truth either. */
  readonly lazy?: 'view' | 'generator';
}

export const TEXT: readonly Kind[] = ['string'];
export const NUMBER: readonly Kind[] = ['number', 'boolean'];
export const SCALAR: readonly Kind[] = ['string', 'number', 'boolean'];
export const ITERABLE: readonly Kind[] = ['list', 'map', 'string'];
export const MAP: readonly Kind[] = ['map'];

export function needs(name: string, kinds?: readonly Kind[]): Parameter {
  return { name, kinds };
}

export function may(name: string, usual: Scalar, kinds?: readonly Kind[]): Parameter {
  return { name, kinds, default: usual };
}

/** As in `indent(width=4, first=false)`. */
export function spellSignature(name: string, { parameters = [], isVariadic }: Signature): string {
  const spell = ({ name: key, default: usual }: Parameter): string =>
    usual === undefined ? key : `${key}=${usual === null ? 'none' : JSON.stringify(usual)}`;
  const all = [...parameters.map(spell), ...(isVariadic ? ['…'] : [])];
  return all.length ? `${name}(${all.join(', ')})` : name;
}
