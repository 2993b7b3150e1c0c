// Splits an expression by the flags that it reads, so that the build sees each outcome.
import type { Span } from '../../../base/source-file.js';
import { isTrue, type Value } from '../../../runtime/expr/data.js';
import { apply, type Expr } from '../../../runtime/expr/expr.js';
import { flagsReadBy, isClosed, substitute } from '../../language/exprs.js';
import { TagError } from '../../language/syntax.js';
import { all, any, not, type When } from '../../model/conditions.js';
import type { Walk } from '../walk.js';

const isGlob = (value: boolean | string): boolean => /[*?]/.test(String(value));

/** The expression in each case of the run-time flags and the target. Only where a glob stands for the value is that read. */
export function inEachCase(expr: Expr, at: Span, { expanding }: Walk): { readonly when: When; readonly expr: Expr }[] {
  const flags = flagsReadBy(expr);
  if (!flags.length) return [{ when: true, expr }];
  return expanding.conditions.space.casesOf(flags).map((values) => ({
    when: all([...values].map(([flag, value]) => ({ flag, in: [value] }))),
    expr: substitute(expr, (leaf) => {
      if (!('flag' in leaf)) return leaf;
      const value = values.get(leaf.flag) ?? false;
      if (leaf.in) return { value: leaf.in.includes(value) };
      const usual = expanding.agent.flags.get(leaf.flag)?.default ?? value;
      if (!isGlob(value)) return { value };
      if (!isGlob(usual)) return apply('flag', { value: leaf.flag }, { value: usual });
      const message = `the flag \`${leaf.flag}\` cannot be printed, since its default \`${usual}\` stands for many values`;
      throw new TagError(at, message, 'give it a `default` that is no glob');
    }),
  }));
}

/** The value of an expression that needs nothing at run time. In a branch that is never taken it may fail. */
export function knownValue(expr: Expr, at: Span, { expanding, fragment, isLive }: Walk): { value: Value } | undefined {
  if (!isClosed(expr)) return undefined;
  const outcome = expanding.evaluate(expr, fragment.spanOf(at));
  if ('value' in outcome) return outcome;
  if (isLive) throw new TagError(at, `this cannot be worked out: ${outcome.failure}`, 'correct the expression');
  return { value: undefined };
}

/** When an expression is true, as the same kind of condition as `when` gives. */
export function conditionOf(expr: Expr, at: Span, walk: Walk): When {
  const { conditions } = walk.expanding;
  if ('flag' in expr) {
    const values = expr.in ?? conditions.space.valuesOf(expr.flag).filter(Boolean);
    return values.length > 0 && { flag: expr.flag, in: values };
  }
  if ('op' in expr && ['not', 'and', 'or', 'if'].includes(expr.op)) {
    const parts = expr.args.map((arg) => conditionOf(arg, at, walk));
    const [first = false, then = false, otherwise = false] = parts;
    if (expr.op === 'if') return any([all([first, then]), all([not(first), otherwise])]);
    return expr.op === 'not' ? not(first) : expr.op === 'and' ? all(parts) : any(parts);
  }
  if (flagsReadBy(expr).length)
    return any(inEachCase(expr, at, walk).map((each) => all([each.when, conditionOf(each.expr, at, walk)])));
  const known = knownValue(expr, at, walk);
  return known ? isTrue(known.value) : conditions.values.conditionOf(expr);
}
