import type { Located, Span } from '../../../base/source-file.js';
import type { Expr } from '../../../runtime/expr/expr.js';
import type { ValueType } from '../../../runtime/value-type.js';
import type { Signature } from '../../language/signature.js';
import { exprOf, type When } from '../../model/conditions.js';
import type { RuntimeLoop, Segment } from '../../model/segments.js';

/** An expression whose names are resolved, with its type and what else the build knows of it. */
export interface Bound {
  readonly expr: Expr;
  readonly type: ValueType;
  readonly lazy?: Signature['lazy'];
  /** Jinja marks the text of `escape`, `safe` and `tojson`. It is not escaped again, and what `+` joins to it is. */
  readonly isMarkup?: boolean | undefined;
  /** For a var that YAML reads as a number, or as true or false: the same as it was typed. */
  readonly asText?: Bound | undefined;
  /** For a list that the build knows: each item, and when the list has it. */
  readonly items?: readonly { readonly item: Bound; readonly when: When }[];
  /** What it prints, if that has an origin of its own. */
  readonly write?: ((origin: Span) => readonly Segment[]) | undefined;
  /** One of its parts, if the build knows more of that than its value. */
  part?(key: string | number): Bound | undefined;
  /** For a flag and for the target, whose texts are checked. */
  isOneOf?(texts: readonly Located<string>[]): When;
  /** For the list of tools, whose names are checked. */
  holds?(text: Located<string>): When;
}

/** What the loops and the `set` tags before a place have named. */
export interface Scope {
  /** A `set` changes it. */
  readonly names: Map<string, Bound>;
  /** The run-time loops around the place, outermost first. */
  readonly loops: readonly RuntimeLoop[];
}

export function copyOf({ names, loops }: Scope = { names: new Map(), loops: [] }): Scope {
  return { names: new Map(names), loops };
}

/** Stands in where no text is kept, or after a mistake, so that the rest can still be checked. */
export function unknownValue(type: ValueType = 'any'): Bound {
  return { expr: { item: '_' }, type };
}

export function truthOf(when: When): Bound {
  const expr = exprOf(when);
  const isBoolean = 'value' in expr || 'flag' in expr;
  return { expr: isBoolean ? expr : { op: 'if', args: [expr, { value: true }, { value: false }] }, type: 'boolean' };
}
