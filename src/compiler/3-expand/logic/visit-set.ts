// A name that `set` gives stands for its expression, so that tests on it are checked like any others.
import type { Located } from '../../../base/source-file.js';
import { plural } from '../../../base/wording.js';
import { apply } from '../../../runtime/expr/expr.js';
import { isListType, type ValueType } from '../../../runtime/value-type.js';
import { TagError } from '../../language/syntax.js';
import { describeType, itemTypeOf } from '../../language/types.js';
import type { SetNode } from '../../model/tree.js';
import type { Walk } from '../walk.js';
import { bind, refuseLarge, unlessFaulty } from './bind.js';
import { bodyOf } from './blocks.js';
import { type Bound, copyOf, unknownValue } from './bound.js';
import { exprOfText } from './expr-of-text.js';

/** The type for each of the names that share out a value. */
export function typesOfParts(type: ValueType, names: readonly Located<string>[]): ValueType[] {
  const [first, second] = names;
  if (!first || !second) return [type];
  const isTuple = isListType(type) && type.length > 1;
  if (isTuple && type.length === names.length) return [...type];
  if (!isTuple && (type === 'any' || isListType(type))) return names.map(() => itemTypeOf(type));
  const found = isTuple ? `has ${plural(type.length, 'part')}` : `is ${describeType(type)}`;
  const help = 'give it one name, or for the pairs of a map write `.items()`';
  throw new TagError(second.at, `there are ${names.length} names, but the value ${found}`, help);
}

export function partsOf(whole: Bound, names: readonly Located<string>[]): Bound[] {
  const types = typesOfParts(whole.type, names);
  if (names.length === 1) return [whole];
  const { expr } = whole;
  const items = 'op' in expr && /^(?:list|tuple)$/.test(expr.op) ? expr.args : undefined;
  if (items && names[1] && items.length !== names.length)
    throw new TagError(
      names[1].at,
      `there are ${names.length} names, but the value has ${plural(items.length, 'part')}`,
      'give each part one name',
    );
  return types.map((type, index) => ({ expr: items?.[index] ?? apply('get', expr, { value: index }), type }));
}

function assignedBy(node: SetNode, walk: Walk): Bound | undefined {
  const { tag, endTag, expr, children } = node;
  if (expr) return bind(expr, walk).bound;
  if (!endTag) return undefined;
  const segments = bodyOf({ start: tag.end, end: endTag.start }, children, { ...walk, scope: copyOf(walk.scope) });
  return { expr: exprOfText(segments), type: 'string', write: () => segments };
}

export function visitSet(node: SetNode, walk: Walk): void {
  const parts = unlessFaulty(walk, () => {
    const value = assignedBy(node, walk);
    if (value && !value.part) refuseLarge(value.expr, node);
    return value && partsOf(value, node.names);
  });
  for (const [index, { value: name }] of node.names.entries())
    walk.scope.names.set(name, parts?.[index] ?? unknownValue());
  walk.writer.replace(node, []);
}
