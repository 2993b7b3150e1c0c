import { itemsOf } from '../../../runtime/expr/data.js';
import type { Expr } from '../../../runtime/expr/expr.js';
import type { ValueType } from '../../../runtime/value-type.js';
import { literalOf, printedNodesIn } from '../../language/exprs.js';
import type { LoopSyntax } from '../../language/parse-tag.js';
import { TagError } from '../../language/syntax.js';
import { itemTypeOf, kindOf } from '../../language/types.js';
import { all, any, not, type When } from '../../model/conditions.js';
import { choiceOf, onlyWhen } from '../../model/logic.js';
import type { Placeholder } from '../../model/manifest.js';
import type { Segment } from '../../model/segments.js';
import type { EmptyNode, ForNode } from '../../model/tree.js';
import type { Walk } from '../walk.js';
import { bind, unlessFaulty } from './bind.js';
import { bodyOf, tagSegment } from './blocks.js';
import { type Bound, copyOf, type Scope, unknownValue } from './bound.js';
import { conditionOf, inEachCase, knownValue } from './cases.js';
import { knownLoop, runtimeLoop } from './loop-variable.js';
import { type Operand, quoted } from './operators.js';
import { conditionOfTest } from './visit-if.js';
import { partsOf, typesOfParts } from './visit-set.js';

/** A longer list that an expression makes is left to the runtime, like any other. */
const MOST_UNROLLED = 1000;

interface Passes {
  readonly segments: readonly Segment[];
  readonly hasItems: When;
}

function refuseScalar({ syntax, bound }: Operand, { fragment }: Walk): void {
  const kind = kindOf(bound.type);
  // Jinja goes over the characters of a text, but in Markdown that is far more often a list that is not declared.
  if (kind !== 'number' && kind !== 'boolean' && (kind !== 'string' || fragment.isJinja)) return;
  const declare =
    syntax.type === 'name' ? `declare it as \`${syntax.name}: { type: [string] }\`` : 'correct its `type`';
  const help =
    kind === 'number'
      ? 'to count up to it, write `range(…)`'
      : `${declare} under \`placeholders\`, or give a var a list`;
  throw new TagError(syntax.at, `${quoted(syntax)} is not a list`, help);
}

function withItem(scope: Scope, { names }: LoopSyntax, parts: readonly Bound[]): Scope {
  const inner = copyOf(scope);
  for (const [index, { value: name }] of names.entries()) inner.names.set(name, parts[index] ?? unknownValue());
  return inner;
}

class LoopVisitor {
  readonly #node: ForNode;
  readonly #loop: LoopSyntax;
  readonly #walk: Walk;
  readonly empty: EmptyNode | undefined;

  constructor(node: ForNode, loop: LoopSyntax, walk: Walk) {
    this.#node = node;
    this.#loop = loop;
    this.#walk = walk;
    this.empty = node.children.find((child) => child.type === 'empty');
  }

  #pass(scope: Scope, loop: Bound, when: When): readonly Segment[] {
    const { tag, endTag, children } = this.#node;
    const { isLive, within } = this.#walk;
    scope.names.set('loop', loop);
    const inside = { ...this.#walk, scope, isLive: isLive && when !== false, within: all([within, when]) };
    const range = { start: tag.end, end: (this.empty ?? endTag).start };
    return bodyOf(
      range,
      children.filter((child) => child !== this.empty),
      inside,
    );
  }

  /** Nothing of it is kept, but its names and types are still checked. */
  checkOnly(item: ValueType): Passes {
    const scope = withItem(this.#walk.scope, this.#loop, partsOf(unknownValue(item), this.#loop.names));
    if (this.#loop.filter) conditionOfTest(this.#loop.filter, { ...this.#walk, scope, isLive: false });
    this.#pass(scope, runtimeLoop('_', item), false);
    return { segments: [], hasItems: false };
  }

  #unrolled(given: NonNullable<Bound['items']>, type: ValueType): Passes {
    const { names, filter } = this.#loop;
    const items = given
      .map(({ item, when }) => {
        const scope = withItem(this.#walk.scope, this.#loop, partsOf(item, names));
        return { item, scope, when: all([when, !filter || conditionOfTest(filter, { ...this.#walk, scope })]) };
      })
      .filter(({ when }) => when !== false);
    if (!items.length) return this.checkOnly(type);
    const at = this.#walk.fragment.spanOf(this.#node.tag);
    const segments = items.flatMap(({ scope, when }, index) =>
      onlyWhen(when, this.#pass(scope, knownLoop(items, index, type), when), at),
    );
    return { segments, hasItems: any(items.map(({ when }) => when)) };
  }

  /** The placeholder whose `maxTokens` bounds the loop, or else any that it goes over. */
  #listOf(expr: Expr): Placeholder | undefined {
    const { placeholders } = this.#walk.expanding.agent;
    const read = printedNodesIn(expr).flatMap(
      (node) => ('placeholder' in node && placeholders.get(node.placeholder)) || [],
    );
    return read.find(({ maxTokens }) => maxTokens !== undefined) ?? read[0];
  }

  #atRunTime(list: Expr, type: ValueType): Passes {
    const walk = this.#walk;
    const { names: written, filter } = this.#loop;
    const taken = new Set(walk.scope.loops.flatMap(({ names }) => names));
    const names = written.map(({ value }) => {
      let name = value;
      for (let count = 2; taken.has(name); count++) name = `${value}_${count}`;
      taken.add(name);
      return name;
    });
    const parts = typesOfParts(type, written).map((own, index) => ({ expr: { item: names[index] ?? '' }, type: own }));
    const test = filter && bind(filter, { ...walk, scope: withItem(walk.scope, this.#loop, parts) }).bound.expr;
    const { at } = this.#loop.list;
    const cases = inEachCase(test ? { each: names, in: list, if: test } : list, at, walk).map(
      ({ when, expr: over }) => {
        const loop = { names, over, list: this.#listOf(over) };
        const scope = withItem({ ...walk.scope, loops: [...walk.scope.loops, loop] }, this.#loop, parts);
        const hasItems = conditionOf(over, at, walk);
        const body = this.#pass(scope, runtimeLoop(names[0] ?? '', type), all([when, hasItems]));
        const opening = { ...tagSegment('for', hasItems, this.#node.tag, walk), loop };
        const block = hasItems === false ? [] : [opening, ...body, tagSegment('end', true, this.#node.endTag, walk)];
        return { segments: onlyWhen(when, block, opening.origin), hasItems: all([when, hasItems]) };
      },
    );
    return {
      segments: cases.flatMap(({ segments }) => segments),
      hasItems: any(cases.map(({ hasItems }) => hasItems)),
    };
  }

  passes(): Passes {
    const list = bind(this.#loop.list, this.#walk);
    refuseScalar(list, this.#walk);
    const { bound } = list;
    const type = itemTypeOf(bound.type);
    if (bound.items) return this.#unrolled(bound.items, type);
    const known = knownValue(bound.expr, list.syntax.at, this.#walk);
    const value = known?.value;
    const hasItems = value === undefined || typeof value === 'string' || (typeof value === 'object' && value !== null);
    if (!hasItems) throw new TagError(list.syntax.at, `${quoted(list.syntax)} is not a list`, 'give it a list');
    if (!known || itemsOf(value).length > MOST_UNROLLED) return this.#atRunTime(bound.expr, type);
    const items = itemsOf(value).map((item) => ({ item: { expr: literalOf(item), type }, when: true }));
    return this.#unrolled(items, type);
  }
}

function elseOf(
  { tag, end, children }: EmptyNode,
  when: When,
  endTag: ForNode['endTag'],
  walk: Walk,
): readonly Segment[] {
  const inside = {
    ...walk,
    scope: copyOf(walk.scope),
    isLive: walk.isLive && when !== false,
    within: all([walk.within, when]),
  };
  const body = bodyOf({ start: tag.end, end }, children, inside);
  return choiceOf({
    branches: [{ tag: tagSegment('if', when, tag, walk), body }],
    end: tagSegment('end', true, endTag, walk),
  });
}

export function visitFor(node: ForNode, walk: Walk): void {
  const visitor = node.loop && new LoopVisitor(node, node.loop, walk);
  const passes = visitor && (unlessFaulty(walk, () => visitor.passes()) ?? visitor.checkOnly('any'));
  const otherwise = passes && visitor.empty ? elseOf(visitor.empty, not(passes.hasItems), node.endTag, walk) : [];
  walk.writer.replace(node, [...(passes?.segments ?? []), ...otherwise]);
}
