import type { Report } from '../../base/diagnostic.js';
import type { Located, Range } from '../../base/source-file.js';
import { all, any, not, type When } from '../model/conditions.js';
import { choiceOf, onlyWhen } from '../model/logic.js';
import type { Segment, TagSegment } from '../model/segments.js';
import { ABSENT, uniqueItemName } from '../model/subjects.js';
import { type ForNode, type IfNode, namesInTest, type TreeNode } from '../model/tree.js';
import { ANY_FIELDS, type Item, type List, unknownItem } from './lists.js';
import { conditionOfTest } from './tests.js';
import type { Walk } from './walk.js';

/** The segments of one branch, or of one pass through a loop. */
function bodyOf(range: Range, nodes: readonly TreeNode[], walk: Walk): readonly Segment[] {
  const writer = walk.writer.startAt(range.start);
  walk.expanding.visit(nodes, { ...walk, writer });
  return writer.finish(range.end);
}

function tagSegment(role: TagSegment['role'], when: When, range: Range, { fragment }: Walk): TagSegment {
  return {
    kind: 'tag',
    role,
    when,
    text: fragment.source.text.slice(range.start, range.end),
    origin: fragment.spanOf(range),
  };
}

/** Messages point into the file that the author edits, which a snippet's own text is not. */
function reportIn({ expanding, fragment }: Walk): Report {
  return ({ at, ...problem }) =>
    expanding.report({
      ...problem,
      at: typeof at === 'object' && at.source === fragment.source ? fragment.spanOf(at) : at,
    });
}

export function visitIf(node: IfNode, walk: Walk): void {
  const { expanding, scope, within, fragment, found } = walk;
  const report = reportIn(walk);
  const context = { ...expanding, conditions: expanding.conditions.reportingTo(report), scope, report };
  let earlier: When = false;
  const branches = node.children.map(({ tag, test, end, children }, index) => {
    // A faulty test counts as met, so that the text behind it is still checked in this run.
    const when = !test || (conditionOfTest(test, context) ?? true);
    const isLive = walk.isLive && earlier !== true && when !== false;
    const names = test ? namesInTest(test).map(({ value }) => value) : [];
    found.branches.push({ origin: fragment.spanOf(tag), includedAt: [], names, test: when, within, earlier });
    const inside = { ...walk, isLive, within: all([within, not(earlier), when]) };
    earlier = any([earlier, when]);
    const body = bodyOf({ start: tag.end, end }, children, inside);
    return { tag: tagSegment(index ? 'else' : 'if', when, tag, walk), body };
  });
  walk.writer.replace(node, choiceOf({ branches, end: tagSegment('end', true, node.endTag, walk) }));
}

function listFor(name: Located<string>, walk: Walk): List | undefined {
  const { lists, conditions } = walk.expanding;
  const list = walk.scope.has(name.value) ? undefined : lists.find(name.value);
  const isAbsent = list ? false : conditions.isOneOf(name, [ABSENT]);
  if (list || isAbsent === true) return list;
  const isKnown = isAbsent !== undefined || walk.scope.has(name.value.split('.')[0] ?? '');
  const help = `declare it under \`placeholders\` as \`${name.value}: { list: true }\`, or give a var a list`;
  reportIn(walk)(
    isKnown
      ? { code: 'tag-invalid', at: name.at, message: `\`${name.value}\` is not a list`, help }
      : conditions.unknownName(name, []),
  );
  return undefined;
}

export function visitFor(node: ForNode, walk: Walk): void {
  const { loop, tag, endTag, children } = node;
  if (!loop) {
    walk.writer.replace(node, []);
    return;
  }
  const { lists, conditions } = walk.expanding;
  const name = loop.item.value;
  const namesake = walk.scope.get(name);
  const hidden = namesake ? (namesake.hidden ?? 0) + 1 : 0;
  const pass = (item: Item, when: When): readonly Segment[] => {
    const scope = new Map([...walk.scope].filter(([outer]) => outer !== name)).set(name, { ...item, hidden });
    const inside = { ...walk, scope, isLive: walk.isLive && when !== false, within: all([walk.within, when]) };
    return bodyOf({ start: tag.end, end: endTag.start }, children, inside);
  };
  const list = listFor(loop.list, walk);
  if (list?.placeholder) {
    const hasItems = not(conditions.isOneOf(loop.list, [ABSENT, '']) ?? true);
    const unique = uniqueItemName(name, hidden);
    const opening = { ...tagSegment('for', hasItems, tag, walk), loop: { item: unique, list: list.placeholder } };
    walk.writer.replace(node, [
      opening,
      ...pass(lists.runtimeItem(unique, list), hasItems),
      tagSegment('end', true, endTag, walk),
    ]);
    return;
  }
  if (!list?.items.length) pass(unknownItem(list?.fields ?? ANY_FIELDS), false);
  const at = walk.fragment.spanOf(tag);
  walk.writer.replace(node, list?.items.flatMap(({ item, when }) => onlyWhen(when, pass(item, when), at)) ?? []);
}
