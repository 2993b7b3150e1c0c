import { assertFits, ITEM_SIZE, isTrue, itemsOf, LimitError, sizeOf, type Value, WrongValue } from './data.js';
import { type Applied, type Expr, type Filtered, type LoopField, MAX_EXPR_DEPTH } from './expr.js';
import { LOOKUPS, operationNamed } from './operations.js';
import { toText } from './print.js';

/** The characters that all the operations of one call may read and make. */
export const MAX_WORK = 256 * 1024 * 1024;
const WORK_OF_A_STEP = 16;

export interface Pass {
  readonly items: readonly Value[];
  index: number;
}

/** What an expression reads. */
export interface Context {
  /** The current item of each loop, by name. */
  readonly items: Map<string, Value>;
  readonly loops: Map<string, Pass>;
  work: number;
  read(placeholder: string, isNeeded: boolean): Value;
  flag(name: string): boolean | string | undefined;
  /** The caller's own text for a flag, which a glob among its values stands for. */
  flagAsGiven?(name: string): string | undefined;
  /** Runs one of the application's own filters. */
  filter(name: string, text: string): string;
}

export type Evaluate = (context: Context) => Value;

const LOOP: Readonly<Record<LoopField, (pass: Pass) => Value>> = {
  index: ({ index }) => index + 1,
  index0: ({ index }) => index,
  revindex: ({ items, index }) => items.length - index,
  revindex0: ({ items, index }) => items.length - index - 1,
  first: ({ index }) => index === 0,
  last: ({ items, index }) => index === items.length - 1,
  length: ({ items }) => items.length,
  previtem: ({ items, index }) => items[index - 1],
  nextitem: ({ items, index }) => items[index + 1],
};

export function loopField(field: LoopField, pass: Pass): Value {
  return LOOP[field](pass);
}

export function spend(context: Context, work: number): void {
  context.work += work + WORK_OF_A_STEP;
  if (context.work > MAX_WORK) throw new LimitError('its expressions read and make more than 256 MiB');
}

/** An item's parts, for a loop that has this many names. */
export function unpack(item: Value, count: number): readonly Value[] {
  const parts = count === 1 ? [item] : itemsOf(item);
  if (parts.length !== count) throw new WrongValue(`a loop names ${count} parts of an item that has ${parts.length}`);
  return parts;
}

export function nameItem({ items }: Context, names: readonly string[], item: Value): void {
  if (names.length === 1) items.set(names[0] ?? '', item);
  else for (const [index, part] of unpack(item, names.length).entries()) items.set(names[index] ?? '', part);
}

function compileFiltered(expr: Filtered, depth: number): Evaluate {
  const [list, passes] = [compileExpr(expr.in, depth), compileExpr(expr.if, depth)];
  return (context) => {
    // The test may run again inside the loop that it filters, whose item has the same names.
    const outer = expr.each.map((name) => context.items.get(name));
    const kept = itemsOf(list(context)).filter((item) => {
      spend(context, 0);
      nameItem(context, expr.each, item);
      return isTrue(passes(context));
    });
    for (const [index, name] of expr.each.entries()) context.items.set(name, outer[index]);
    return kept;
  };
}

/** These share the items of their input, so they neither read nor make any text. */
const SHALLOW = ['.items', '.keys', '.values', '|list'];
const NOTHING: Evaluate = () => undefined;

function compileApplied({ op, args: exprs }: Applied, depth: number): Evaluate {
  const args = exprs.map((arg) => compileExpr(arg, depth));
  const [a = NOTHING, b = NOTHING, c = NOTHING] = args;
  if (op === 'if') return (context) => (isTrue(a(context)) ? b(context) : c(context));
  if (op === 'flag') return (context) => context.flagAsGiven?.(toText(a(context))) || b(context);
  if (op === 'filter') return (context) => context.filter(toText(b(context)), toText(a(context)));
  if (op === 'and' || op === 'or') {
    return (context) => {
      let value: Value;
      for (const arg of args) {
        value = arg(context);
        if (isTrue(value) === (op === 'or')) break;
      }
      return value;
    };
  }
  const operation = operationNamed(op);
  if (Object.hasOwn(LOOKUPS, op)) {
    return (context) => {
      const value = a(context);
      spend(context, typeof value === 'string' ? value.length : 0);
      return operation(value, b(context), c(context));
    };
  }
  const isShallow = SHALLOW.includes(op);
  return (context) => {
    const values = args.map((arg) => arg(context));
    const result = operation(...values);
    const size = isShallow ? ITEM_SIZE * itemsOf(result).length : sizeOf(result);
    assertFits(size);
    spend(context, isShallow ? size : size + sizeOf(values));
    return result;
  };
}

/** Makes a function of an expression, without `eval`, so that a template is read once however often it is rendered. */
export function compileExpr(expr: Expr, depth = 0): Evaluate {
  if (depth > MAX_EXPR_DEPTH) throw new LimitError(`an expression nests more than ${MAX_EXPR_DEPTH} deep`);
  if ('op' in expr) return compileApplied(expr, depth + 1);
  if ('each' in expr) return compileFiltered(expr, depth + 1);
  if ('value' in expr) return () => expr.value;
  if ('flag' in expr) return (context) => expr.in?.some((value) => value === context.flag(expr.flag));
  if ('item' in expr) return ({ items }) => items.get(expr.item);
  if ('placeholder' in expr) return (context) => context.read(expr.placeholder, expr.needed === true);
  return ({ loops }) => loopField(expr.field, loops.get(expr.loop) ?? { items: [], index: 0 });
}
