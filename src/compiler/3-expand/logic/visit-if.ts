import { combine, UNDEFINED } from '../../language/exprs.js';
import { namesIn, type Syntax } from '../../language/syntax.js';
import { all, any, exprOf, not, type When } from '../../model/conditions.js';
import { choiceOf } from '../../model/logic.js';
import type { IfNode } from '../../model/tree.js';
import type { Walk } from '../walk.js';
import { bind, refuseLarge, unlessFaulty } from './bind.js';
import { bodyOf, tagSegment } from './blocks.js';
import { type Bound, copyOf, type Scope, unknownValue } from './bound.js';
import { conditionOf } from './cases.js';
import { boundOfName } from './names.js';
import { refuseLazy, typeOfEither } from './operators.js';

/** A faulty test counts as met, so that the text behind it is still checked in this run. */
export function conditionOfTest(test: Syntax, walk: Walk): When {
  const when = unlessFaulty(walk, () => {
    const tested = bind(test, walk);
    refuseLazy(tested, ['generator']);
    const { items } = tested.bound;
    return items ? any(items.map((item) => item.when)) : conditionOf(tested.bound.expr, test.at, walk);
  });
  return when ?? true;
}

function chosen(when: When, then: Bound, otherwise: Bound): Bound {
  if (typeof when === 'boolean' || then === otherwise) return when ? then : otherwise;
  return { expr: combine('if', [exprOf(when), then.expr, otherwise.expr]), type: typeOfEither([then, otherwise]) };
}

/** A `set` in a branch holds after the `if` too, so its name then stands for a choice between the branches' values. */
function carryOutNames(node: IfNode, branches: readonly { when: When; scope: Scope }[], walk: Walk): void {
  const { expanding, scope } = walk;
  const changed = branches.flatMap((branch) =>
    [...branch.scope.names].filter(([name, bound]) => scope.names.get(name) !== bound),
  );
  for (const name of new Map(changed).keys()) {
    const merged = unlessFaulty(walk, () => {
      const before = scope.names.get(name) ??
        boundOfName(name, false, expanding, expanding.conditions) ?? { expr: UNDEFINED, type: 'any' };
      const bound = branches.reduceRight(
        (rest, { when, scope: own }) => chosen(when, own.names.get(name) ?? before, rest),
        before,
      );
      refuseLarge(bound.expr, node);
      return bound;
    });
    scope.names.set(name, merged ?? unknownValue());
  }
}

export function visitIf(node: IfNode, walk: Walk): void {
  const { within, fragment, found } = walk;
  let earlier: When = false;
  const branches = node.children.map(({ tag, test, end, children }, index) => {
    const isReached = walk.isLive && earlier !== true;
    const when = !test || conditionOfTest(test, { ...walk, isLive: isReached });
    const names = test ? namesIn(test).map(({ name }) => name) : [];
    found.branches.push({ origin: fragment.spanOf(tag), includedAt: [], names, test: when, within, earlier });
    const scope = copyOf(walk.scope);
    const inside = { ...walk, scope, isLive: isReached && when !== false, within: all([within, not(earlier), when]) };
    earlier = any([earlier, when]);
    const body = bodyOf({ start: tag.end, end }, children, inside);
    return { tag: tagSegment(index ? 'else' : 'if', when, tag, walk), body, when, scope };
  });
  carryOutNames(node, branches, walk);
  walk.writer.replace(node, choiceOf({ branches, end: tagSegment('end', true, node.endTag, walk) }));
}
