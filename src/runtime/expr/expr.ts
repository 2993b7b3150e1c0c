/** How deep an expression may nest. */
export const MAX_EXPR_DEPTH = 50;

export type Scalar = null | boolean | number | string;

export const LOOP_FIELDS = [
  'index',
  'index0',
  'revindex',
  'revindex0',
  'first',
  'last',
  'length',
  'previtem',
  'nextitem',
] as const;

export type LoopField = (typeof LOOP_FIELDS)[number];

/** An operator, a test, a method or a filter, with all its arguments. */
export interface Applied {
  readonly op: string;
  readonly args: readonly Expr[];
}

/** The items of a list that pass a test, as in `for a, b in list if test`. */
export interface Filtered {
  readonly each: readonly string[];
  readonly in: Expr;
  readonly if: Expr;
}

/** An expression whose names are resolved, as prompt.json holds it. */
export type Expr =
  | { readonly value: Scalar }
  /** With `needed`, it is an error if the value is not given. */
  | { readonly placeholder: string; readonly needed?: boolean }
  /** Whether a flag's declared value is one of these. The value itself, without `in`, is resolved by the compiler. */
  | { readonly flag: string; readonly in?: readonly (boolean | string)[] }
  | { readonly item: string }
  /** A loop goes by the first name of its item. */
  | { readonly loop: string; readonly field: LoopField }
  | Filtered
  | Applied;

export function apply(op: string, ...args: Expr[]): Applied {
  return { op, args };
}
