import { LimitError, type Value, WrongValue } from '../../runtime/expr/data.js';
import type { Expr } from '../../runtime/expr/expr.js';
import { checkedValue } from '../../runtime/values.js';
import { buildContext, evaluate, filtersUsedBy, itemsReadBy, placeholdersReadBy } from '../language/exprs.js';
import type { Placeholder } from '../model/manifest.js';

export function defaultOf(placeholder: Placeholder | undefined): Value {
  return placeholder?.default === undefined ? undefined : checkedValue('', placeholder.defaultValue, placeholder);
}

/**
 * The value of an expression where no value is given. There is none if it reads an item or a filter of the application,
 * if it fails, or if a placeholder has no default and `mayBeAbsent` is false.
 */
export function evaluateWithDefaults(
  expr: Expr,
  placeholders: ReadonlyMap<string, Placeholder>,
  mayBeAbsent: boolean,
): { readonly value: Value } | undefined {
  const read = (name: string): Value => defaultOf(placeholders.get(name));
  if (itemsReadBy(expr).length || filtersUsedBy(expr).length) return undefined;
  if (!mayBeAbsent && placeholdersReadBy(expr).some((name) => read(name) === undefined)) return undefined;
  try {
    return { value: evaluate(expr, buildContext(read)) };
  } catch (error) {
    if (error instanceof WrongValue || error instanceof LimitError) return undefined;
    throw error;
  }
}
