// What `loop` stands for inside a `for`.
import { apply, type Expr, LOOP_FIELDS, type LoopField } from '../../../runtime/expr/expr.js';
import type { RecordType, ValueType } from '../../../runtime/value-type.js';
import { combine, UNDEFINED } from '../../language/exprs.js';
import { any, not } from '../../model/conditions.js';
import { type Bound, truthOf } from './bound.js';

type Items = NonNullable<Bound['items']>;

export function typeOfLoop(item: ValueType): RecordType {
  const counts = {
    index: 'number',
    index0: 'number',
    revindex: 'number',
    revindex0: 'number',
    length: 'number',
  } as const;
  return { ...counts, first: 'boolean', last: 'boolean', previtem: item, nextitem: item };
}

function loopWith(item: ValueType, exprOf: (field: LoopField) => Expr): Bound {
  const type = typeOfLoop(item);
  return {
    get expr() {
      return apply('dict', ...LOOP_FIELDS.flatMap((field) => [{ value: field }, exprOf(field)]));
    },
    type,
    part: (key) => ({ expr: exprOf(key as LoopField), type: type[key] ?? 'any' }),
  };
}

/** For the run-time loop whose item has this name. */
export function runtimeLoop(loop: string, item: ValueType): Bound {
  return loopWith(item, (field) => ({ loop, field }));
}

/** How many of these items the list has, plus `more`. */
function countOf(items: Items, more: number): Expr {
  const open = items.filter(({ when }) => when !== true).map(({ when }) => truthOf(when).expr);
  const value = items.length - open.length + more;
  return open.length ? apply('|sum', apply('list', ...open), { value: null }, { value }) : { value };
}

/** The first of these items that the list has. */
function firstOf(items: Items): Expr {
  const certain = items.findIndex(({ when }) => when === true);
  return items
    .slice(0, certain + 1 || undefined)
    .reduceRight((rest: Expr, { item, when }) => combine('if', [truthOf(when).expr, item.expr, rest]), UNDEFINED);
}

/** For one pass through a list that the build knows, though flags may decide which items it has. */
export function knownLoop(items: Items, index: number, item: ValueType): Bound {
  const before = (): Items => items.slice(0, index);
  const after = (): Items => items.slice(index + 1);
  const isEmpty = (others: Items): Expr => truthOf(not(any(others.map(({ when }) => when)))).expr;
  const fields: Record<LoopField, () => Expr> = {
    index: () => countOf(before(), 1),
    index0: () => countOf(before(), 0),
    revindex: () => countOf(after(), 1),
    revindex0: () => countOf(after(), 0),
    length: () => countOf(items, 0),
    first: () => isEmpty(before()),
    last: () => isEmpty(after()),
    previtem: () => firstOf(before().toReversed()),
    nextitem: () => firstOf(after()),
  };
  return loopWith(item, (field) => fields[field]());
}
