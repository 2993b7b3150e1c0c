// Ways to look into an `Expr`, and to work out the parts of it that the build knows.
import { isTrue, Tuple, type Value } from '../../runtime/expr/data.js';
import { type Context, compileExpr } from '../../runtime/expr/evaluate.js';
import { apply, type Expr } from '../../runtime/expr/expr.js';

export const UNDEFINED: Expr = apply('undefined');
const CONSTRUCTORS = ['undefined', 'list', 'tuple', 'dict'];

function partsOf(expr: Expr): readonly Expr[] {
  if ('each' in expr) return [expr.in, expr.if];
  return 'op' in expr ? expr.args : [];
}

/** An expression and all those inside it. */
export function nodesIn(expr: Expr, found: Expr[] = []): Expr[] {
  found.push(expr);
  for (const part of partsOf(expr)) nodesIn(part, found);
  return found;
}

export function heightOf(expr: Expr): number {
  return partsOf(expr).reduce((most, part) => Math.max(most, heightOf(part) + 1), 0);
}

export function placeholdersReadBy(expr: Expr): string[] {
  return [...new Set(nodesIn(expr).flatMap((node) => ('placeholder' in node ? node.placeholder : [])))];
}

/** Those without a `type` that it is an error not to give. */
export function placeholdersNeededBy(expr: Expr): string[] {
  return nodesIn(expr).flatMap((node) => ('placeholder' in node && node.needed ? node.placeholder : []));
}

export function flagsReadBy(expr: Expr): string[] {
  return [...new Set(nodesIn(expr).flatMap((node) => ('flag' in node ? node.flag : [])))];
}

function namesGivenTo(op: string, index: number, expr: Expr): string[] {
  return nodesIn(expr).flatMap((node) => {
    const name = 'op' in node && node.op === op ? node.args[index] : undefined;
    return name && 'value' in name ? String(name.value) : [];
  });
}

/** The application's own filters that it calls. */
export function filtersUsedBy(expr: Expr): string[] {
  return namesGivenTo('filter', 1, expr);
}

/** The flags whose text it reads as the caller gave it. */
export function flagTextsReadBy(expr: Expr): string[] {
  return namesGivenTo('flag', 0, expr);
}

/** The names of the items and the loops around it that it reads. */
export function itemsReadBy(expr: Expr): string[] {
  if ('item' in expr) return [expr.item];
  if ('loop' in expr) return [expr.loop];
  if (!('each' in expr)) return partsOf(expr).flatMap(itemsReadBy);
  return [...itemsReadBy(expr.in), ...itemsReadBy(expr.if).filter((name) => !expr.each.includes(name))];
}

/** The parts whose text can be in what it prints. A test only chooses between them, and a number has no text to bound. */
export function printedNodesIn(expr: Expr): Expr[] {
  if ('each' in expr) return printedNodesIn(expr.in);
  if (!('op' in expr)) return [expr];
  if (expr.op === 'flag') return [expr];
  if (/^(?:is |[<>=]|(?:not|in|-|\/\/?|\|(?:length|int|float|round|abs|sum))$)/.test(expr.op)) return [];
  const isLookup = expr.op === 'get' || expr.op === 'slice' || expr.op === 'call';
  return (isLookup ? expr.args.slice(0, 1) : expr.args.slice(Number(expr.op === 'if'))).flatMap(printedNodesIn);
}

/** Whether it is a literal: a scalar, or a list or a map of literals. */
export function isLiteral(expr: Expr): boolean {
  return 'value' in expr || ('op' in expr && CONSTRUCTORS.includes(expr.op) && expr.args.every(isLiteral));
}

export function literalOf(value: Value): Expr {
  if (value === undefined) return UNDEFINED;
  if (value instanceof Map) return { op: 'dict', args: [...value].flat().map(literalOf) };
  return Array.isArray(value)
    ? { op: value instanceof Tuple ? 'tuple' : 'list', args: value.map(literalOf) }
    : { value };
}

/** Whether its value needs nothing that is given at run time. */
export function isClosed(expr: Expr): boolean {
  const isOpen = (node: Expr): boolean =>
    'placeholder' in node || 'flag' in node || ('op' in node && (node.op === 'filter' || node.op === 'flag'));
  return !nodesIn(expr).some(isOpen) && !itemsReadBy(expr).length;
}

/** A context for expressions that are closed, or whose placeholders `read` gives. It counts their work. */
export function buildContext(read: Context['read'] = () => undefined): Context {
  return { items: new Map(), loops: new Map(), work: 0, read, flag: () => undefined, filter: (_name, text) => text };
}

/** It throws as the runtime would. */
export function evaluate(expr: Expr, context = buildContext()): Value {
  return compileExpr(expr)(context);
}

/** `op` applied, with the operands that cannot matter left out. */
export function combine(op: string, args: readonly Expr[]): Expr {
  const truthOf = (expr: Expr | undefined): boolean | undefined =>
    expr && isLiteral(expr) ? isTrue(evaluate(expr)) : undefined;
  const [first, ...rest] = args;
  const truth = ['if', 'and', 'or'].includes(op) ? truthOf(first) : undefined;
  if (!first || truth === undefined) return { op, args };
  if (op === 'if') return (truth ? rest[0] : rest[1]) ?? UNDEFINED;
  if (truth === (op === 'or')) return first;
  return rest.length > 1 ? combine(op, rest) : (rest[0] ?? first);
}

/** The expression with some of its leaves replaced. */
export function substitute(expr: Expr, replace: (leaf: Expr) => Expr): Expr {
  if ('each' in expr) return { ...expr, in: substitute(expr.in, replace), if: substitute(expr.if, replace) };
  if (!('op' in expr)) return replace(expr);
  return combine(
    expr.op,
    expr.args.map((arg) => substitute(arg, replace)),
  );
}
