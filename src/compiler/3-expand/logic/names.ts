// What the manifest's names mean in an expression: vars, flags, placeholders, `target` and `tools`.

import { normalizeLineEnds } from '../../../base/decode.js';
import type { Span } from '../../../base/source-file.js';
import { type Field, parseBoolean } from '../../../base/yaml/field.js';
import { apply, type Expr, type Scalar } from '../../../runtime/expr/expr.js';
import type { ValueType } from '../../../runtime/value-type.js';
import { typeOf } from '../../../runtime/values.js';
import { type Conditions, TOOL_LIST, variableFor } from '../../2-link/conditions.js';
import { UNDEFINED } from '../../language/exprs.js';
import { commonType } from '../../language/types.js';
import { exprOf } from '../../model/conditions.js';
import { onlyWhen } from '../../model/logic.js';
import type { Flag } from '../../model/manifest.js';
import { ofKind } from '../../model/manifest.js';
import { generated } from '../../model/segments.js';
import { TARGET } from '../../model/subjects.js';
import type { Expanding } from '../walk.js';
import { type Bound, truthOf } from './bound.js';
import { exprOfText } from './expr-of-text.js';

function scalarOf(field: Field, text: string): Scalar {
  const { data } = field;
  if (field.isFalsy) return data === null ? (text ? null : '') : data === 0 ? 0 : false;
  if (typeof data === 'boolean') return parseBoolean(text) ?? text;
  // `1.10` is a version, and not the number 1.1.
  return typeof data === 'number' && String(data) === text ? data : text;
}

function boundOfScalar(field: Field, name: string): Bound {
  const text = normalizeLineEnds(field.text);
  const write: Bound['write'] = (origin) => [{ kind: 'var', text, origin, name, definedAt: field.at }];
  const asText: Bound = { expr: { value: text }, type: 'string', write };
  const value = scalarOf(field, text);
  return value === text ? asText : { expr: { value }, type: 'any', asText, write };
}

/** Each record of a list has the fields of all of them. */
function boundOfRecord(record: Field, name: string, type: ValueType): Bound {
  const fields = new Map(record.entries.map((entry) => [entry.key, boundOfScalar(entry, name)]));
  const args = [...fields].flatMap(([key, { expr }]): Expr[] => [{ value: key }, expr]);
  return { expr: { op: 'dict', args }, type, part: (key) => fields.get(String(key)) };
}

function boundOfList(items: readonly Bound[]): Bound {
  return {
    expr: { op: 'list', args: items.map(({ expr }) => expr) },
    type: [commonType(items.map(({ type }) => type))],
    items: items.map((item) => ({ item, when: true })),
    part: (key) => (typeof key === 'number' ? items.at(key) : undefined),
  };
}

function boundOfVar(field: Field, name: string): Bound {
  if (field.node.kind !== 'list') return boundOfScalar(field, name);
  const keys = field.items.flatMap(({ entries }) => entries.map(({ key }) => key));
  const type = Object.fromEntries(keys.map((key): [string, ValueType] => [`${key}?`, 'any']));
  const items = field.items.map((item) => (item.isMap ? boundOfRecord(item, name, type) : boundOfScalar(item, name)));
  const asText = items.some((item) => item.asText) ? boundOfList(items.map((item) => item.asText ?? item)) : undefined;
  return { ...boundOfList(items), asText };
}

function boundOfFlag(name: string, flag: Flag, conditions: Conditions): Bound {
  const isOneOf: Bound['isOneOf'] = (texts) => conditions.flagEquals(name, texts);
  if (typeof flag.default === 'string')
    return { expr: flag.isRuntime ? { flag: name } : { value: flag.default }, type: 'string', isOneOf };
  // It prints as the manifest spells it.
  const write: Bound['write'] = (origin) =>
    [true, false].flatMap((value) =>
      onlyWhen(conditions.flagIsIn(name, [value]), [generated(String(value), origin)], origin),
    );
  return { ...truthOf(conditions.flagIsIn(name, [true])), isOneOf, write };
}

const TOOL: ValueType = { name: 'string', summary: 'string' };

/** A summary is made only if it is asked for, since a tool's description may itself list the tools. */
function boundOfTool(name: string, at: Span, expanding: Expanding): Bound {
  const named: Bound = {
    expr: { value: name },
    type: 'string',
    write: (origin) => [{ kind: 'var', text: name, origin, name: TOOL_LIST, definedAt: at }],
  };
  const summary: Bound = {
    get expr() {
      return exprOfText(expanding.summaryOf(name));
    },
    type: 'string',
    write: () => expanding.summaryOf(name),
  };
  return {
    get expr() {
      return apply('dict', { value: 'name' }, named.expr, { value: 'summary' }, summary.expr);
    },
    type: TOOL,
    part: (key) => (key === 'name' ? named : summary),
  };
}

function boundOfTools(expanding: Expanding, conditions: Conditions): Bound {
  const names = new Map(ofKind('tool', expanding.agent.references).map(({ name }) => [name.value, name]));
  const items = [...names.values()]
    .map((name) => ({ item: boundOfTool(name.value, name.at, expanding), when: conditions.hasTool(name) }))
    .filter(({ when }) => when !== false);
  return {
    get expr() {
      const pairs = apply('list', ...items.map(({ item, when }) => apply('tuple', exprOf(when), item.expr)));
      return apply('|map', apply('|selectattr', pairs, { value: 0 }, { value: null }), { value: null }, { value: 1 });
    },
    type: [TOOL],
    items,
    holds: (text) => conditions.hasToolLike([text]),
  };
}

/** A declared name hides a built-in one. `isNeeded` says that a placeholder with no value is an error here. */
export function boundOfName(
  name: string,
  isNeeded: boolean,
  expanding: Expanding,
  conditions: Conditions,
): Bound | undefined {
  const { agent, manifest } = expanding;
  const flag = agent.flags.get(name);
  if (flag) return boundOfFlag(name, flag, conditions);
  const variable = variableFor(name, agent);
  if (variable) return boundOfVar(variable.field, name);
  const placeholder = agent.placeholders.get(name);
  if (placeholder) {
    const needed = isNeeded && !placeholder.type && !placeholder.list;
    return { expr: { placeholder: placeholder.name, ...(needed && { needed }) }, type: typeOf(placeholder) };
  }
  if (name === TOOL_LIST) return boundOfTools(expanding, conditions);
  if (name === TARGET)
    return { expr: { flag: TARGET }, type: 'string', isOneOf: (texts) => conditions.hasTargetLike(texts) };
  // A var that only other agents set counts as not given.
  const isOthers = manifest.declaredVars.some(({ value }) => value === name);
  return isOthers && !isNeeded ? { expr: UNDEFINED, type: 'any' } : undefined;
}
