import type { Range, Span } from '../../../base/source-file.js';
import { estimateTokens } from '../../../runtime/estimate-tokens.js';
import type { Expr } from '../../../runtime/expr/expr.js';
import { toText } from '../../../runtime/expr/print.js';
import type { ValueType } from '../../../runtime/value-type.js';
import { boundOf, boundOfType } from '../../1-parse/manifest/built-ins.js';
import { printedNodesIn } from '../../language/exprs.js';
import { spellExpr, spellTest } from '../../language/spell.js';
import type { Syntax } from '../../language/syntax.js';
import { choiceOf, onlyWhen } from '../../model/logic.js';
import type { Placeholder } from '../../model/manifest.js';
import { generated, type Segment, type TagSegment } from '../../model/segments.js';
import { spell } from '../../model/spellings.js';
import type { Walk } from '../walk.js';
import { bind, unlessFaulty } from './bind.js';
import { conditionOf, inEachCase, knownValue } from './cases.js';
import { refuseLazy } from './operators.js';

interface Printed {
  readonly expr: Expr;
  readonly type: ValueType;
  readonly isSafe: boolean;
  /** As it stands in system_prompt.md. Absent for a part of what was written. */
  readonly text?: string;
}

/** The placeholder that a printed item or value comes from. */
function sourceOf(nodes: readonly Expr[], walk: Walk): Placeholder | undefined {
  const { expanding, scope } = walk;
  for (const node of nodes) {
    if ('placeholder' in node) return expanding.agent.placeholders.get(node.placeholder);
    const name = 'item' in node ? node.item : 'loop' in node ? node.loop : undefined;
    const loop = scope.loops.find(({ names }) => name !== undefined && names.includes(name));
    if (loop) return loop.list ?? sourceOf(printedNodesIn(loop.over), walk);
  }
  return undefined;
}

/** What is printed from values with a `maxTokens` is cut to the sum of those, and of the expression's own texts. */
function expressionSegment({ expr, type, isSafe }: Printed, text: string, origin: Span, walk: Walk): Segment {
  const nodes = boundOfType(type) ? [] : printedNodesIn(expr);
  const values = nodes.flatMap(
    (node) => ('placeholder' in node && walk.expanding.agent.placeholders.get(node.placeholder)) || [],
  );
  const literals = nodes.map((node) => ('value' in node && typeof node.value === 'string' ? node.value : '')).join('');
  const reserved = values.reduce((sum, value) => sum + (boundOf(value) ?? 0), estimateTokens(literals));
  const unbounded = values.filter((value) => boundOf(value) === undefined);
  // The text of an item is bounded with its loop.
  const isCut = !unbounded.length && values.some(({ maxTokens }) => maxTokens) && !nodes.some((node) => 'item' in node);
  return {
    kind: 'expression',
    text,
    origin,
    expr,
    isSafe: isSafe || !nodes.length,
    of: values.find(({ maxTokens }) => maxTokens) ?? sourceOf(nodes, walk),
    maxTokens: isCut ? reserved : undefined,
    reserved: values.length ? reserved : reserved + (boundOfType('number') ?? 0),
    unbounded,
  };
}

/** `a if test else b` becomes branches, so that the checks see each. */
function choice(printed: Printed, [test, then, otherwise]: readonly Expr[], at: Span, walk: Walk): readonly Segment[] {
  if (!test || !then || !otherwise) return [];
  const origin = walk.fragment.spanOf(at);
  const tag = (role: TagSegment['role'], words: string, when: TagSegment['when'] = true): TagSegment => ({
    kind: 'tag',
    role,
    when,
    text: `{% ${words} %}`,
    origin,
  });
  const when = conditionOf(test, at, walk);
  const body = (expr: Expr, isTaken: boolean): readonly Segment[] =>
    isTaken ? segmentsOf({ expr, type: printed.type, isSafe: printed.isSafe }, at, walk) : [];
  const branches = [
    { tag: tag('if', `if ${spellTest(test)}`, when), body: body(then, when !== false) },
    { tag: tag('else', 'else'), body: body(otherwise, when !== true) },
  ];
  return choiceOf({ branches, end: tag('end', 'endif') });
}

function segmentsOf(printed: Printed, at: Span, walk: Walk): readonly Segment[] {
  const { expr, isSafe } = printed;
  const { agent } = walk.expanding;
  const origin = walk.fragment.spanOf(at);
  const { op, args = [] } = 'op' in expr ? expr : { op: undefined };
  if (op === 'if') return choice(printed, args, at, walk);
  if (op === '~') return args.flatMap((arg) => segmentsOf({ expr: arg, type: 'any', isSafe }, at, walk));
  if (op === '|safe' && args[0]) return segmentsOf({ ...printed, expr: args[0], isSafe: true }, at, walk);
  const cases = inEachCase(expr, at, walk);
  if (cases[0]?.expr !== expr)
    return cases.flatMap((each) => onlyWhen(each.when, segmentsOf({ ...printed, expr: each.expr }, at, walk), origin));
  const known = knownValue(expr, at, walk);
  if (known) return toText(known.value) ? [generated(toText(known.value), origin)] : [];
  const text = printed.text ?? `{{ ${spellExpr(expr)} }}`;
  const placeholder = 'placeholder' in expr ? agent.placeholders.get(expr.placeholder) : undefined;
  if (!placeholder) return [expressionSegment(printed, text, origin, walk)];
  const { name } = placeholder;
  return [
    {
      kind: 'placeholder',
      text: agent.spelling ? spell(name, agent.spelling) : text,
      origin,
      name,
      placeholder,
      isSafe,
    },
  ];
}

/** What an expression prints. `marks` is the place that it is written at, with its braces. */
export function printed(syntax: Syntax, marks: Range, walk: Walk): readonly Segment[] {
  const { source, spanOf } = walk.fragment;
  const at = { source, start: marks.start, end: marks.end };
  const segments = unlessFaulty(walk, () => {
    const operand = bind(syntax, walk, true);
    const { bound } = operand;
    refuseLazy(operand);
    const text = source.text.slice(at.start, at.end);
    return (
      bound.write?.(spanOf(at)) ?? segmentsOf({ expr: bound.expr, type: bound.type, isSafe: false, text }, at, walk)
    );
  });
  return segments ?? [];
}
